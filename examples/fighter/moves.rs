//! One fighter's machine, at a fixed 60 Hz.
//!
//! | move  | start-up | active | recovery | on a hit                      |
//! | ----- | -------- | ------ | -------- | ----------------------------- |
//! | punch | 3        | 2      | 7        | 5 damage, 12 frames of stun   |
//! | kick  | 7        | 3      | 12       | 12 damage, 18 frames of stun  |
//! | jump  | 3        | 20     | 4        | cannot be hit while active    |
//! | hop   | 3        | 8      | 4        | the same                      |
//!
//! A move plays to its end, and a press waits up to five frames for that. A punch that has landed
//! can be cut short by a kick, once 6 to 9 of its frames have played. A hit interrupts anything.

use fsm_core::prelude::*;
use std::ops::RangeInclusive;
use std::time::Duration;

pub const FRAME: Duration = Duration::from_nanos(16_666_667);

const PUNCH: FrameData = FrameData { startup: 3, active: 2, recovery: 7 };
const KICK: FrameData = FrameData { startup: 7, active: 3, recovery: 12 };
const BUFFER: Duration = frames(5);
const COMBO_WINDOW: RangeInclusive<Duration> = frames(6)..=frames(9);

const fn frames(count: u32) -> Duration {
    FRAME.saturating_mul(count)
}

/// All that changes outside the machine. The states themselves keep nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Body {
    pub health: u32,
    pub phase: Option<Phase>,
    pub has_landed: bool,
}

impl Body {
    pub fn new(health: u32) -> Self {
        Self { health, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    Startup,
    Active,
    Recovery,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Press {
    Punch,
    Kick,
    Jump,
    Hop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub damage: u32,
    pub stun_frames: u32,
}

#[derive(Clone, Copy)]
pub enum Event {
    Press(Press),
    Hit(Hit),
}

/// `finish()` hands a buffered press on to `Idle`, where it goes at once. A hit drops it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Body, message = Event, clock = fixed)]
#[fsm(on(Event::Press(Press::Punch) => queue(Punch, within = BUFFER)))]
#[fsm(on(Event::Press(Press::Kick) => queue(Kick, within = BUFFER)))]
#[fsm(on(Event::Press(Press::Jump) => queue(Jump { airborne: 20 }, within = BUFFER)))]
#[fsm(on(Event::Press(Press::Hop) => queue(Jump { airborne: 8 }, within = BUFFER)))]
#[fsm(on(Event::Hit(hit) => HitStun { hit: *hit, combo: 1 }))]
pub enum Move {
    Idle,
    #[fsm(after(PUNCH.length() => finish()), done = Idle)]
    Punch,
    #[fsm(after(KICK.length() => finish()), done = Idle)]
    Kick,
    #[fsm(after(jump(airborne).length() => finish()), done = Idle)]
    Jump {
        airborne: u32,
    },
    #[fsm(on(Event::Hit(next) => HitStun { hit: *next, combo: combo + 1 }))]
    #[fsm(after(frames(hit.stun_frames) => finish()), done = Idle)]
    HitStun {
        hit: Hit,
        combo: u32,
    },
}

impl Move {
    /// What this move does to an opponent during its active frames.
    pub fn hit(self) -> Option<Event> {
        match self {
            Self::Punch => Some(Event::Hit(Hit { damage: 5, stun_frames: 12 })),
            Self::Kick => Some(Event::Hit(Hit { damage: 12, stun_frames: 18 })),
            _ => None,
        }
    }

    fn frame_data(self) -> Option<FrameData> {
        match self {
            Self::Punch => Some(PUNCH),
            Self::Kick => Some(KICK),
            Self::Jump { airborne } => Some(jump(airborne)),
            _ => None,
        }
    }
}

/// A struct of states: no boxes, and the manager is `Clone`.
#[derive(Clone, FsmStateSet)]
#[fsm(key = Move)]
pub struct Moves {
    idle: (),
    punch: Committed,
    kick: Committed,
    jump: Committed,
    hit_stun: HitStun,
}

pub const MOVES: Moves =
    Moves { idle: (), punch: Committed, kick: Committed, jump: Committed, hit_stun: HitStun };

struct FrameData {
    startup: u32,
    active: u32,
    recovery: u32,
}

fn jump(airborne: u32) -> FrameData {
    FrameData { startup: 3, active: airborne, recovery: 4 }
}

impl FrameData {
    fn length(&self) -> Duration {
        frames(self.startup + self.active + self.recovery)
    }
}

#[derive(Clone)]
struct Committed;

impl FsmState<Move> for Committed {
    fn on_enter(&mut self, body: &mut Body, _: &mut FsmControl<Move>) {
        body.phase = Some(Phase::Startup);
        body.has_landed = false;
    }

    fn on_fixed_update(&mut self, body: &mut Body, fsm: &mut FsmControl<Move>) {
        body.phase =
            fsm.own_state().and_then(Move::frame_data).map(|it| match fsm.time_in_state() {
                played if played <= frames(it.startup) => Phase::Startup,
                played if played <= frames(it.startup + it.active) => Phase::Active,
                _ => Phase::Recovery,
            });
    }

    fn on_exit(&mut self, body: &mut Body, _: &mut FsmControl<Move>) {
        body.phase = None;
    }

    /// Only a combo cuts a move short.
    fn can_exit(&self, body: &Body, fsm: &FsmControl<Move>) -> bool {
        let is_combo = fsm.is_in(Move::Punch) && fsm.next_state() == Some(Move::Kick);
        is_combo && body.has_landed && COMBO_WINDOW.contains(&fsm.time_in_state())
    }
}

#[derive(Clone)]
struct HitStun;

impl FsmState<Move> for HitStun {
    fn on_enter(&mut self, body: &mut Body, fsm: &mut FsmControl<Move>) {
        if let Some(Move::HitStun { hit, .. }) = fsm.own_state() {
            body.health = body.health.saturating_sub(hit.damage);
        }
    }

    fn can_exit(&self, _: &Body, _: &FsmControl<Move>) -> bool {
        false
    }
}
