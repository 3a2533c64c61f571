//! A whole character, and the same after each of six ordinary changes.

use super::verbs::{Frame, Machine, With, Work};
use super::{BOXED, STRUCT};
use crate::case::Case;
use crate::setting::Setting;
use crate::workload::{
    AIRTIME, ATTACK, CALM, CHASE, IDLE, Input, NestedGuard, PATROL, RECOVERY, RELOAD, SWING,
};
use fsm_core::BoxedStates;
use fsm_core::prelude::*;

/// The changes that leave what the hero does as it is. History has a setting of its own.
pub const CHANGES: [&str; 5] =
    ["ours-cooldown", "ours-two-afters", "ours-parallel-parent", "ours-on-message", "ours-fields"];

pub fn cases() -> Vec<Case> {
    type Hero<S> = Machine<With<S>, Frame>;

    let [cooldown, two_afters, parallel_parent, on_message, fields] = CHANGES;
    vec![
        Case::single::<Hero<plain::States>>(Setting::Hero, STRUCT),
        Case::single::<Hero<BoxedStates<plain::Hero>>>(Setting::Hero, BOXED),
        Case::single::<Hero<cooldown::States>>(Setting::Hero, cooldown),
        Case::single::<Hero<two_afters::States>>(Setting::Hero, two_afters),
        Case::single::<Hero<parallel_parent::States>>(Setting::Hero, parallel_parent),
        Case::single::<Hero<on_message::States<on_message::Trigger>>>(Setting::Hero, on_message),
        Case::single::<Hero<fields::States>>(Setting::Hero, fields),
        Case::single::<Hero<history::States>>(Setting::HeroHistory, STRUCT),
    ]
}

/// Writes `Hero` and its `States`, with these further options in each place.
macro_rules! hero {
    (
        $(top: [$($top:tt)*],)?
        $(more: { $($variants:tt)* } { $($fields:tt)* },)?
        $(layers: [$($layer:tt)*],)?
        $(ground: [$($ground:tt)*],)?
        $(air: [$($air:tt)*],)?
        ready: [$($ready:tt)*],
        $(fire: [$($fire:tt)*],)?
        $(fields: $carried:tt,)?
    ) => {
        use super::*;

        #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
        #[fsm(context = NestedGuard, message = Input, $($($top)*)?)]
        pub enum Hero {
            $($($variants)*)?
            $(#[fsm($($layer)*)])?
            Body,
            #[fsm(parent = Body, state = Work::<CALM>, on(Input::Leap => Air), $($($ground)*)?)]
            Ground,
            #[fsm(parent = Ground, state = Work::<IDLE>, when(NestedGuard::changes_pace => Run))]
            Idle,
            #[fsm(parent = Ground, state = Work::<PATROL>, when(NestedGuard::changes_pace => Idle))]
            Run,
            #[fsm(parent = Body, state = Work::<CHASE>, after(AIRTIME => Ground), $($($air)*)?)]
            Air,
            $(#[fsm($($layer)*)])?
            Arms,
            #[fsm(parent = Arms, state = Work::<IDLE, true>, $($ready)*)]
            Ready,
            #[fsm(parent = Arms, state = Work::<ATTACK, true>, after(SWING => Recover), $($($fire)*)?)]
            Fire $($carried)?,
            #[fsm(parent = Arms, state = Work::<PATROL, true>, after(RECOVERY => Ready))]
            Recover,
        }

        #[derive(Default, FsmStateSet)]
        #[fsm(key = Hero)]
        pub struct States<Ready = Work<IDLE, true>> {
            ground: Work<CALM>,
            idle: Work<IDLE>,
            run: Work<PATROL>,
            air: Work<CHASE>,
            ready: Ready,
            fire: Work<ATTACK, true>,
            recover: Work<PATROL, true>,
            $($($fields)*)?
        }
    };
}

mod plain {
    hero!(top: [parallel], ready: [on(Input::Step => Fire)],);
}

// It is over before `Recover` is.
mod cooldown {
    hero!(top: [parallel], ready: [on(Input::Step => Fire)], fire: [cooldown = RELOAD],);
}

mod history {
    hero!(top: [parallel], ground: [history], ready: [on(Input::Step => Fire)],);
}

mod two_afters {
    hero!(top: [parallel], air: [after(AIRTIME * 2 => Run)], ready: [on(Input::Step => Fire)],);
}

mod parallel_parent {
    hero!(
        more: { #[fsm(parallel, when(NestedGuard::is_dead => Dead))] Alive, Dead, } { dead: (), },
        layers: [parent = Alive],
        ready: [on(Input::Step => Fire)],
    );
}

mod fields {
    hero!(
        top: [parallel],
        ready: [on(Input::Step => |it| Fire { is_fit: it.guard.is_fit() })],
        fields: { is_fit: bool },
    );
}

mod on_message {
    hero!(top: [parallel], ready: [],);

    #[derive(Default)]
    pub struct Trigger(Work<IDLE, true>);

    impl FsmState<Hero> for Trigger {
        fn on_enter(&mut self, it: &mut NestedGuard, fsm: &mut FsmControl<Hero>) {
            self.0.on_enter(it, fsm);
        }

        fn on_update(&mut self, it: &mut NestedGuard, fsm: &mut FsmControl<Hero>) {
            self.0.on_update(it, fsm);
        }

        fn on_exit(&mut self, it: &mut NestedGuard, fsm: &mut FsmControl<Hero>) {
            self.0.on_exit(it, fsm);
        }

        fn on_message(
            &mut self,
            _: &mut NestedGuard,
            input: &Input,
            fsm: &mut FsmControl<Hero>,
        ) -> Handled {
            let Input::Step = input else { return Handled::No };
            fsm.set_current_state(Hero::Fire);
            Handled::Yes
        }
    }
}
