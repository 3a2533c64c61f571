//! The hero: legs, sword and health are three layers, so a swing or a wound never stops a run.

use fsm_core::prelude::*;
use macroquad::math::Vec2;
use std::time::Duration;

use super::{Body, Observers, observers};

pub const FULL_HEALTH: u32 = 5;
pub const SWORD_REACH: f32 = 72.0;
pub const SWING_TIME: Duration = Duration::from_millis(160);
const RECOVERY_TIME: Duration = Duration::from_millis(180);
const DASH_TIME: Duration = Duration::from_millis(180);
const MERCY_TIME: Duration = Duration::from_millis(1200);
const RUN_SPEED: f32 = 230.0;
const DASH_SPEED: f32 = 780.0;

/// The context of the hero's machine.
pub struct Avatar {
    pub body: Body,
    /// Where the player steers: of length one, or zero.
    pub stick: Vec2,
    /// The enemies that this swing has hit, and will not hit again.
    pub struck_ids: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub enum Order {
    Swing,
    Dash,
    Hit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Avatar, message = Order, state = (), when(is_dead => Dead))]
#[rustfmt::skip]
pub enum Pose {
    #[fsm(parallel)]
    Alive,
        #[fsm(parent = Alive)]
        Legs,
            #[fsm(parent = Legs, on(Order::Dash => Dash), when(is_steered => Run))]
            Stand,
            #[fsm(parent = Legs, on(Order::Dash => Dash), state = run())]
            Run,
            #[fsm(parent = Legs, state = dash(), after(DASH_TIME => Stand))]
            Dash,
        #[fsm(parent = Alive)]
        Sword,
            #[fsm(parent = Sword, on(Order::Swing => Swing))]
            Ready,
            #[fsm(parent = Sword, state = swing(), after(SWING_TIME => Recover))]
            Swing,
            #[fsm(parent = Sword, state = recover(), on(Order::Swing => queue(Swing)))]
            #[fsm(after(RECOVERY_TIME => finish()), done = Ready)]
            Recover,
        #[fsm(parent = Alive)]
        Health,
            #[fsm(parent = Health, state = exposed())]
            Exposed,
            #[fsm(parent = Health, after(MERCY_TIME => Exposed))]
            Shielded,
    Dead,
}

fn is_dead(hero: &Avatar) -> bool {
    hero.body.health == 0
}

fn is_steered(hero: &Avatar) -> bool {
    hero.stick != Vec2::ZERO
}

fn run() -> FnState<Pose> {
    FnState::<Pose>::new().update(|hero, fsm| {
        if is_steered(hero) {
            hero.body.walk(hero.stick, RUN_SPEED * fsm.dt_secs());
        } else {
            fsm.set_current_state(Pose::Stand);
        }
    })
}

fn dash() -> FnState<Pose> {
    FnState::<Pose>::new()
        .enter(|hero, _| hero.body.face(hero.stick))
        .update(|hero, fsm| hero.body.walk(hero.body.facing, DASH_SPEED * fsm.dt_secs()))
}

fn swing() -> FnState<Pose> {
    FnState::<Pose>::new().enter(|hero, _| hero.struck_ids.clear())
}

/// A press during the recovery waits for it to finish.
fn recover() -> FnState<Pose> {
    FnState::<Pose>::new().exit_guard(|_, _| false)
}

fn exposed() -> FnState<Pose> {
    FnState::<Pose>::new().message(|hero, order, fsm| {
        let is_wounded = matches!(order, Order::Hit) && !fsm.is_in(Pose::Dash);
        if is_wounded {
            hero.body.health = hero.body.health.saturating_sub(1);
            fsm.set_current_state(Pose::Shielded);
        }
        is_wounded.into()
    })
}

pub struct Hero {
    pub fsm: FsmManager<Pose, fsm_core::BoxedStates<Pose>, Observers>,
    pub avatar: Avatar,
}

impl Hero {
    pub fn new(position: Vec2) -> Result<Self, FsmError<Pose>> {
        let body = Body::new(position, FULL_HEALTH);
        let mut avatar = Avatar { body, stick: Vec2::ZERO, struck_ids: Vec::new() };
        let mut fsm = FsmManager::new().with_observer(observers());
        fsm.start(&mut avatar)?;
        Ok(Self { fsm, avatar })
    }

    pub fn order(&mut self, order: Order) -> Result<Handled, FsmError<Pose>> {
        self.fsm.send(&mut self.avatar, order)
    }
}
