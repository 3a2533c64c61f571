//! The hero's machine: the legs move, and the arms follow them. It keeps all the timers.

use crate::body::Body;
use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug)]
pub enum Press {
    Jump,
    Dash,
    Attack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Body, message = Press, parallel, exact_time)]
pub enum Hero {
    #[fsm(on(Press::Dash if |it| it.stamina >= 1.0 => Dash))]
    Legs,
    #[fsm(parent = Legs, on(Press::Jump => Jump), when(|it| !it.is_on_floor() => Coyote))]
    Ground,
    #[fsm(parent = Legs)]
    Air,
    #[fsm(parent = Air, on(Press::Jump => Jump), after(|it| it.tuning.coyote_time => Fall))]
    Coyote,
    #[fsm(parent = Air, when(|it| it.upward_speed <= 0.0 => Fall))]
    Jump,
    // A `when` goes before a queued state, so landing has to give way to a buffered jump.
    #[fsm(parent = Air, when(|it, fsm| it.is_on_floor() && fsm.queued_state().is_none() => Ground))]
    Fall,
    #[fsm(parent = Legs, after(|it| it.tuning.dash => Fall))]
    #[fsm(cooldown = |it| it.tuning.dash_cooldown)]
    Dash,

    // The legs get each press first, so the arms see whether it led to a dash.
    #[fsm(on(Press::Dash if |_, fsm| fsm.is_in(Hero::Dash) => Ready))]
    Arms,
    #[fsm(parent = Arms, on(Press::Attack if |_, fsm| fsm.is_in(Hero::Ground) => Slash))]
    #[fsm(on(Press::Attack if |_, fsm| fsm.is_in(Hero::Air) => Spin))]
    Ready,
    #[fsm(parent = Arms, after(|it| it.tuning.slash => Ready))]
    Slash,
    #[fsm(parent = Arms, after(|it| it.tuning.spin => Ready), when(Body::is_on_floor => Ready))]
    Spin,
}

#[derive(Clone, Default, FsmStateSet)]
#[fsm(key = Hero)]
pub struct States {
    ground: Ground,
    air: Air,
    coyote: (),
    jump: Jump,
    fall: Fall,
    dash: Dash,
    ready: (),
    slash: (),
    spin: (),
}

#[derive(Clone, Default)]
struct Ground;

impl FsmState<Hero> for Ground {
    fn on_update(&mut self, body: &mut Body, fsm: &mut FsmControl<Hero>) {
        body.rest(fsm.dt_secs());
    }
}

#[derive(Clone, Default)]
struct Air;

impl FsmState<Hero> for Air {
    fn on_update(&mut self, body: &mut Body, fsm: &mut FsmControl<Hero>) {
        body.fly(fsm.dt_secs());
    }
}

#[derive(Clone, Default)]
struct Jump;

impl FsmState<Hero> for Jump {
    fn on_enter(&mut self, body: &mut Body, _: &mut FsmControl<Hero>) {
        body.upward_speed = body.tuning.jump_speed;
    }
}

#[derive(Clone, Default)]
struct Fall;

impl FsmState<Hero> for Fall {
    /// A timer has one target, but a dash can end on the floor as well as above it.
    fn on_enter(&mut self, body: &mut Body, fsm: &mut FsmControl<Hero>) {
        if body.is_on_floor() {
            fsm.set_current_state(Hero::Ground);
        }
    }

    /// The jump buffer: a press waits a moment for `can_exit`.
    fn on_message(
        &mut self,
        body: &mut Body,
        press: &Press,
        fsm: &mut FsmControl<Hero>,
    ) -> Handled {
        let Press::Jump = press else { return Handled::No };
        fsm.queue_state_for(Hero::Jump, body.tuning.jump_buffer);
        Handled::Yes
    }

    fn can_exit(&self, body: &Body, _: &FsmControl<Hero>) -> bool {
        body.is_on_floor()
    }
}

/// It is not in `Air`, so gravity lets go.
#[derive(Clone, Default)]
struct Dash;

impl FsmState<Hero> for Dash {
    fn on_enter(&mut self, body: &mut Body, _: &mut FsmControl<Hero>) {
        body.stamina -= 1.0;
        body.upward_speed = 0.0;
    }
}
