//! A global state: a scout patrols while its radar, which runs whatever the ship is doing, looks
//! for the player. On a sighting the radar switches itself off and sends the ship home.

use fsm_core::prelude::*;
use std::time::Duration;

const RADAR_RANGE: u32 = 2;
const PATROL_LENGTH: u32 = 4;

/// Places are sectors, counted from the base.
struct Ship {
    sector: u32,
    player_sector: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Ship, global = Radar)]
enum Orders {
    #[fsm(state = Patrol { is_outbound: true })]
    Patrol,
    #[fsm(state = FlyHome)]
    Home,
}

struct Radar;

impl FsmState<Orders> for Radar {
    fn on_update(&mut self, ship: &mut Ship, fsm: &mut FsmControl<Orders>) {
        if ship.sector.abs_diff(ship.player_sector) <= RADAR_RANGE {
            println!("radar: the player is in sector {}", ship.player_sector);
            fsm.disable_global_state();
            fsm.change_state(Orders::Home);
        }
    }

    fn on_exit(&mut self, _: &mut Ship, _: &mut FsmControl<Orders>) {
        println!("radar: off");
    }
}

struct Patrol {
    is_outbound: bool,
}

impl FsmState<Orders> for Patrol {
    fn on_update(&mut self, ship: &mut Ship, _: &mut FsmControl<Orders>) {
        self.is_outbound = match ship.sector {
            0 => true,
            PATROL_LENGTH.. => false,
            _ => self.is_outbound,
        };
        ship.sector = if self.is_outbound { ship.sector + 1 } else { ship.sector - 1 };
        println!("ship:  patrols sector {}", ship.sector);
    }
}

struct FlyHome;

impl FsmState<Orders> for FlyHome {
    fn on_enter(&mut self, _: &mut Ship, _: &mut FsmControl<Orders>) {
        println!("ship:  turns for home");
    }

    fn on_update(&mut self, ship: &mut Ship, fsm: &mut FsmControl<Orders>) {
        if ship.sector == 0 {
            println!("ship:  docks");
            fsm.stop();
        } else {
            ship.sector -= 1;
            println!("ship:  flies back to sector {}", ship.sector);
        }
    }
}

fn main() -> Result<(), FsmError<Orders>> {
    const TICK: Duration = Duration::from_secs(1);
    let mut ship = Ship { sector: 0, player_sector: 11 };
    let mut fsm = FsmManager::<Orders>::new();

    fsm.start(&mut ship)?;
    while fsm.is_in(Orders::Patrol) {
        ship.player_sector -= 1;
        fsm.update(&mut ship, TICK)?;
    }

    // Unlike `set_current_state`, this does not enter an active state again.
    println!("base:  come home! (it is already on its way, so nothing happens)");
    fsm.change_state(&mut ship, Orders::Home)?;

    while fsm.is_running() {
        fsm.update(&mut ship, TICK)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::Orders::{self, Home, Patrol};
    use super::Ship;
    use fsm_core::testing::{FsmTest, Logged::*};
    use fsm_core::{FsmManager, Hook};

    fn scout(sector: u32, player_sector: u32) -> FsmTest<'static, Orders> {
        let mut test = FsmTest::new(FsmManager::new(), Ship { sector, player_sector });
        test.start().assert_log([Global(Hook::Enter), Enter(Patrol)]);
        test
    }

    #[test]
    fn patrols_to_and_fro_while_the_player_is_out_of_range() {
        let mut test = scout(0, 7);
        for sector in [1, 2, 3, 4, 3, 2, 1, 0, 1] {
            test.tick().assert_log([Global(Hook::Update), Update(Patrol)]);
            assert_eq!(test.context().sector, sector);
        }
    }

    #[test]
    fn a_sighting_switches_the_radar_off_and_sends_the_ship_home() {
        let mut test = scout(2, 4);
        test.tick().assert_log([
            Global(Hook::Update),
            Exit(Patrol),
            Enter(Home),
            Global(Hook::Exit),
            Update(Home),
        ]);
        test.ticks(2).assert_log([Update(Home), Update(Home), Exit(Home)]);
        assert_eq!((test.context().sector, test.fsm().is_running()), (0, false));
    }

    #[test]
    fn asking_for_home_again_does_nothing() {
        let mut test = scout(4, 6);
        test.tick().assert_state(Home).clear_log();
        test.step(|fsm, ship| fsm.change_state(ship, Home)).assert_log([]);
    }
}
