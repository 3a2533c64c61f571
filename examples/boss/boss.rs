//! The boss: three phases, each a cycle of attack patterns.

use crate::TICK;
use crate::combat::{Combat, Fighter, Hit};
use crate::minion::{Duty, Minion};
use fsm_core::prelude::*;

pub struct Boss {
    pub health: u32,
    pub fighter: Fighter,
    pub minions: Vec<Minion>,
}

impl Boss {
    pub fn new(health: u32) -> Self {
        Self { health, fighter: Fighter::new("the boss"), minions: Vec::new() }
    }

    fn living_minions(&self) -> usize {
        self.minions.iter().filter(|minion| minion.is_alive()).count()
    }

    fn summon(&mut self) -> Result<(), FsmError<Duty>> {
        let name = format!("imp {}", self.minions.len() + 1);
        self.fighter.note(&format!("summons {name}"));
        self.minions.push(Minion::spawn(name)?);
        Ok(())
    }

    fn heal(&mut self) {
        self.health += 5;
        self.fighter.note(&format!("heals to {}", self.health));
    }
}

/// A parent runs before its children, so a phase can end in the middle of any of its attacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Boss, message = Hit)]
#[rustfmt::skip]
pub enum Act {
    #[fsm(history = deep, on(Hit { damage } if *damage >= 20 => Staggered))]
    Fighting,
        #[fsm(parent = Fighting, when(|boss| boss.health <= 80 => finish()), done = Enraged)]
        Armoured,
            #[fsm(parent = Armoured, done = Stomp)]
            Swordplay,
                #[fsm(parent = Swordplay, state = attack("slashes", 4).go_to(Act::Thrust))]
                Slash,
                #[fsm(parent = Swordplay, state = attack("thrusts", 6).finish())]
                Thrust,
            #[fsm(parent = Armoured, state = attack("stomps", 10).go_to(Act::Swordplay))]
            Stomp,
        #[fsm(parent = Fighting, when(|boss| boss.health <= 30 => finish()), done = Cornered)]
        Enraged,
            #[fsm(parent = Enraged, state = says("roars"), after(5 * TICK => Fire))]
            Roar,
            #[fsm(parent = Enraged, done = Charge)]
            Fire,
                #[fsm(parent = Fire, state = attack("breathes fire", 5).go_to(Act::Volley))]
                Breath,
                #[fsm(parent = Fire, state = volley())]
                Volley,
            #[fsm(parent = Enraged, state = attack("charges", 8).go_to(Act::Fire))]
            Charge,
        #[fsm(parent = Fighting, when(|boss| boss.health == 0 => finish()), done = Defeated)]
        Cornered,
            #[fsm(parent = Cornered, state = ritual(), done = Brawl)]
            Ritual,
            #[fsm(parent = Cornered, state = brawl(), done = Ritual)]
            Brawl,
    #[fsm(state = says("staggers"), after(10 * TICK => Fighting))]
    Staggered,
    #[fsm(state = says("falls"))]
    Defeated,
}

/// Winds up, strikes, and recovers for two ticks.
fn attack(name: &'static str, wind_up_ticks: u32) -> Sequence<Act> {
    Sequence::<Act>::new()
        .wait(wind_up_ticks * TICK)
        .run(move |boss, _| boss.fighter.note(name))
        .wait(2 * TICK)
}

fn volley() -> Sequence<Act> {
    let throw = |steps: Sequence<Act>, _| {
        steps.wait(2 * TICK).run(|boss, _| boss.fighter.note("throws a fireball"))
    };
    (0..3).fold(Sequence::new(), throw).finish()
}

/// Each of three chants fills a gap in the ranks, or else heals. A `Sequence` has no such branch.
fn ritual() -> Script<Act> {
    Script::<Act>::try_new(async |cue| {
        for _ in 0..3 {
            cue.wait(4 * TICK).await;
            if cue.run(|boss, _| boss.living_minions() < 2).await {
                cue.run(|boss, _| boss.summon()).await?;
            } else {
                cue.run(|boss, _| boss.heal()).await;
                cue.wait(3 * TICK).await;
            }
        }
        Ok(())
    })
}

fn brawl() -> SubMachine<Act, Combat> {
    SubMachine::<Act, Combat>::new(|boss| &mut boss.fighter)
}

fn says(line: &'static str) -> FnState<Act> {
    FnState::<Act>::new().enter(move |boss, _| boss.fighter.note(line))
}
