//! A character who dashes, invulnerable, and is staggered by blows. One version has a bug.

use fsm_core::prelude::*;
use std::time::Duration;

pub const FRAME: Duration = Duration::from_millis(100);

#[derive(Clone, Debug, Default, Hash)]
pub struct Body {
    pub invulnerable: bool,
    pub dash_spent: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Event {
    JumpPressed,
    DashPressed,
    Landed,
    Hit,
    TouchedLedge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Body, message = Event)]
pub enum Move {
    #[fsm(on(Event::JumpPressed => Air, Event::Hit => Stagger))]
    Ground,
    #[fsm(on(Event::Landed => Ground, Event::Hit => Stagger, Event::TouchedLedge => Hang))]
    Airborne,
    #[fsm(parent = Airborne)]
    Air,
    #[fsm(parent = Airborne)]
    Dash,
    #[fsm(on(Event::JumpPressed => Air, Event::Hit => Stagger))]
    Hang,
    #[fsm(after(3 * FRAME => Air))]
    Stagger,
}

#[derive(Clone, Default, FsmStateSet)]
#[fsm(key = Move)]
pub struct Moves<D> {
    ground: Foothold,
    air: Air,
    dash: D,
    hang: Foothold,
    stagger: (),
}

/// The ground or a ledge gives the dash back.
#[derive(Clone, Default)]
struct Foothold;

impl FsmState<Move> for Foothold {
    fn on_enter(&mut self, body: &mut Body, _: &mut FsmControl<Move>) {
        body.dash_spent = false;
    }
}

#[derive(Clone, Default)]
struct Air;

impl FsmState<Move> for Air {
    fn on_message(
        &mut self,
        body: &mut Body,
        event: &Event,
        fsm: &mut FsmControl<Move>,
    ) -> Handled {
        if matches!(event, Event::DashPressed) && !body.dash_spent {
            fsm.set_current_state(Move::Dash);
            return Handled::Yes;
        }
        Handled::No
    }
}

/// A frame of wind-up, two frames of invulnerability, and a frame of recovery.
#[derive(Clone, Default)]
pub struct Dash;

impl Dash {
    pub const LENGTH: Duration = FRAME.saturating_mul(4);
}

impl FsmState<Move> for Dash {
    fn on_enter(&mut self, body: &mut Body, _: &mut FsmControl<Move>) {
        body.dash_spent = true;
    }

    fn on_update(&mut self, body: &mut Body, fsm: &mut FsmControl<Move>) {
        body.invulnerable = (FRAME..3 * FRAME).contains(&fsm.time_in_state());
        if fsm.time_in_state() >= Self::LENGTH {
            fsm.set_current_state(Move::Air);
        }
    }

    fn on_message(&mut self, body: &mut Body, event: &Event, _: &mut FsmControl<Move>) -> Handled {
        match event {
            Event::Hit if body.invulnerable => Handled::Yes,
            // Landing cuts the dash short. Ledges came later, and nobody thought of them here.
            Event::Landed => {
                body.invulnerable = false;
                Handled::No
            }
            _ => Handled::No,
        }
    }
}

/// The correction: clean up in `on_exit`, which runs however the dash ends.
#[derive(Clone, Default)]
pub struct FixedDash(Dash);

impl FsmState<Move> for FixedDash {
    fn on_enter(&mut self, body: &mut Body, fsm: &mut FsmControl<Move>) {
        self.0.on_enter(body, fsm);
    }

    fn on_update(&mut self, body: &mut Body, fsm: &mut FsmControl<Move>) {
        self.0.on_update(body, fsm);
    }

    fn on_message(&mut self, body: &mut Body, event: &Event, _: &mut FsmControl<Move>) -> Handled {
        if matches!(event, Event::Hit) && body.invulnerable { Handled::Yes } else { Handled::No }
    }

    fn on_exit(&mut self, body: &mut Body, _: &mut FsmControl<Move>) {
        body.invulnerable = false;
    }
}
