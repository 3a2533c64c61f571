//! The hero's machine: the legs move, and the arms follow them. It keeps all the timers.

use crate::body::Body;
use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug)]
pub enum Press {
    Jump,
    Dash,
    Attack,
}

/// A move that ends with `finish()` hands a buffered press on to the next. A plain target would drop it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Body, message = Press, parallel)]
pub enum Hero {
    #[fsm(on(
        Press::Dash if |it| it.stamina >= 1.0 => queue(Dash, within = |it| it.tuning.input_buffer)
    ))]
    Legs,
    #[fsm(parent = Legs, on(Press::Jump => Jump))]
    #[fsm(when(|it| !it.is_on_floor() => finish()), done = Coyote)]
    Ground,
    #[fsm(parent = Legs)]
    Air,
    #[fsm(parent = Air, on(Press::Jump => Jump), after(|it| it.tuning.coyote_time => Fall))]
    Coyote,
    #[fsm(parent = Air, when(|it| it.upward_speed <= 0.0 => Fall))]
    Jump,
    #[fsm(parent = Air, on(Press::Jump => queue(Jump, within = |it| it.tuning.input_buffer)))]
    #[fsm(when(Body::is_on_floor => finish()), done = Ground)]
    Fall,
    #[fsm(parent = Legs, on(Press::Jump => queue(Jump, within = |it| it.tuning.input_buffer)))]
    #[fsm(after(|it| it.tuning.dash => finish()), done = Fall)]
    #[fsm(cooldown = |it| it.tuning.dash_cooldown)]
    Dash,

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
    /// A dash can end on the floor as well as above it.
    fn on_enter(&mut self, body: &mut Body, fsm: &mut FsmControl<Hero>) {
        if body.is_on_floor() {
            fsm.finish();
        }
    }

    /// A buffered jump waits for the floor. A dash need not.
    fn can_exit(&self, body: &Body, fsm: &FsmControl<Hero>) -> bool {
        body.is_on_floor() || fsm.next_state() == Some(Hero::Dash)
    }
}

/// It is not in `Air`, so gravity lets go.
#[derive(Clone, Default)]
struct Dash;

impl FsmState<Hero> for Dash {
    fn on_enter(&mut self, body: &mut Body, fsm: &mut FsmControl<Hero>) {
        body.stamina -= 1.0;
        body.upward_speed = 0.0;
        // It cuts an attack short.
        fsm.change_state(Hero::Ready);
    }

    /// No press cuts it short.
    fn can_exit(&self, _: &Body, _: &FsmControl<Hero>) -> bool {
        false
    }
}
