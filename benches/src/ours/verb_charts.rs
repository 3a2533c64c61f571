//! The enums on which each verb is timed.

use super::verbs::{self, Factory, Named, With, Work};
use super::{BOXED, STRUCT};
use crate::case::Case;
use crate::workload::{ALERT, ATTACK, CALM, CHASE, IDLE, Input, NestedGuard, PATROL, TICK};
use fsm_core::BoxedStates;
use fsm_core::prelude::*;

pub fn cases() -> Vec<Case> {
    type Boxes<E> = With<BoxedStates<E>>;

    let mut cases = verbs::cases::<With<FlatSet>, With<NestedSet>, With<TimedSet>>(STRUCT);
    cases.extend(verbs::cases::<Boxes<Flat>, Boxes<Nested>, Boxes<Timed>>(BOXED));
    cases
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = NestedGuard, message = Input)]
pub enum Flat {
    #[fsm(state = Work::<IDLE>, on(Input::Step => Patrol, Input::Leap => Chase))]
    Idle,
    #[fsm(state = Work::<PATROL>, on(Input::Step => Chase, Input::Leap => Attack))]
    Patrol,
    #[fsm(state = Work::<CHASE>, on(Input::Step => Attack, Input::Leap => Idle))]
    Chase,
    #[fsm(state = Work::<ATTACK>, on(Input::Step => Idle, Input::Leap => Patrol))]
    Attack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = NestedGuard, message = Input)]
enum Nested {
    #[fsm(state = Work::<CALM>, on(Input::Leap => Alert))]
    Calm,
    #[fsm(state = Work::<IDLE>, parent = Calm, on(Input::Step => Patrol))]
    Idle,
    #[fsm(state = Work::<PATROL>, parent = Calm, on(Input::Step => Idle))]
    Patrol,
    #[fsm(state = Work::<ALERT>, on(Input::Leap => Calm))]
    Alert,
    #[fsm(state = Work::<CHASE>, parent = Alert, on(Input::Step => Attack))]
    Chase,
    #[fsm(state = Work::<ATTACK>, parent = Alert, on(Input::Step => Chase))]
    Attack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = NestedGuard, message = Input)]
enum Timed {
    #[fsm(state = Work::<IDLE>, after(TICK => Patrol))]
    Idle,
    #[fsm(state = Work::<PATROL>, after(TICK => Chase))]
    Patrol,
    #[fsm(state = Work::<CHASE>, after(TICK => Attack))]
    Chase,
    #[fsm(state = Work::<ATTACK>, after(TICK => Idle))]
    Attack,
}

macro_rules! state_set {
    ($name:ident for $key:ident { $($parents:tt)* }) => {
        #[derive(Default, FsmStateSet)]
        #[fsm(key = $key)]
        struct $name {
            idle: Work<IDLE>,
            patrol: Work<PATROL>,
            chase: Work<CHASE>,
            attack: Work<ATTACK>,
            $($parents)*
        }
    };
}

state_set!(FlatSet for Flat {});
state_set!(TimedSet for Timed {});
state_set!(NestedSet for Nested { calm: Work<CALM>, alert: Work<ALERT> });

impl<S> Named for With<S>
where
    Self: Factory<Key = Flat>,
{
    #[inline(always)]
    fn key(&self, state: u8) -> Flat {
        match state {
            IDLE => Flat::Idle,
            PATROL => Flat::Patrol,
            CHASE => Flat::Chase,
            _ => Flat::Attack,
        }
    }
}
