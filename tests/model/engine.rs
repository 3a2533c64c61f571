//! A real manager, called and questioned in the script's terms.

use fsm_core::BoxedStates;
use fsm_core::prelude::*;

use crate::chart::{ROOT, States};
use crate::probe::{
    Key, Position, Probe, Watcher, active, cooling, error, key, paused, real_target, target, value,
    values,
};
use crate::script::{Call, Edit, Hook, Outcome, Place, Report, Standing, World};

pub type Manager<S, O> = FsmManager<<S as FsmStateSet>::Key, S, O>;

/// A state set made of probes.
pub trait Probes: FsmStateSet<Key: Key> + Sized {
    /// The states of a struct, which ignores what a scenario registers and edits.
    fn fixed() -> Option<States>;

    fn manager(registered: &States) -> Manager<Self, ()>;

    fn edit<O: Watcher<Self::Key>>(
        _: &mut Manager<Self, O>,
        _: &mut World,
        _: Edit,
    ) -> Result<bool, FsmError<Self::Key>> {
        panic!("a struct of states cannot be edited")
    }
}

impl<E: Key> Probes for BoxedStates<E> {
    fn fixed() -> Option<States> {
        None
    }

    fn manager(registered: &States) -> FsmManager<E> {
        let mut fsm = FsmManager::new();
        for &state in registered {
            let edit = if state == ROOT { Edit::SetGlobal } else { Edit::Add(state) };
            Self::edit(&mut fsm, &mut World::idle(), edit).unwrap();
        }
        fsm
    }

    fn edit<O: Watcher<E>>(
        fsm: &mut Manager<Self, O>,
        world: &mut World,
        edit: Edit,
    ) -> Result<bool, FsmError<E>> {
        let boxed = |state| BoxedState::<E>::new(Probe(state));
        match edit {
            Edit::Add(it) => fsm.add_state(key(fsm.chart(), it), boxed(it)).map(|()| false),
            Edit::Replace(it) => {
                fsm.replace_state(key(fsm.chart(), it), boxed(it)).map(|old| old.is_some())
            }
            Edit::Remove(it) => fsm.remove_state(key(fsm.chart(), it)).map(|_| false),
            Edit::SetGlobal => fsm.set_global_state(world, boxed(ROOT)).map(|()| false),
        }
    }
}

/// Makes the call of the world's step.
pub fn call<S: Probes, O: Watcher<S::Key>>(fsm: &mut Manager<S, O>, world: &mut World) -> Outcome {
    let stamp = world.stamp(0);
    let result = match world.step.call {
        Call::SetFields(state) => fsm.set_fields(value(fsm.chart(), state, stamp)),
        Call::Start => fsm.start(world),
        Call::Stop => fsm.stop(world),
        Call::Update(Hook::FixedUpdate, dt) => fsm.fixed_update(world, dt),
        Call::Update(Hook::LateUpdate, dt) => fsm.late_update(world, dt),
        Call::Update(_, dt) => fsm.update(world, dt),
        Call::Set(to) => fsm.set_current_state(world, value(fsm.chart(), to, stamp)),
        Call::Change(to) => fsm.change_state(world, value(fsm.chart(), to, stamp)),
        Call::Push(to) => fsm.push_state(world, value(fsm.chart(), to, stamp)),
        Call::Pop => fsm.pop_state(world),
        Call::Reset(to) => fsm.reset_to_state(world, value(fsm.chart(), to, stamp)),
        Call::Pause => fsm.suspend(world),
        Call::Resume => fsm.resume(world),
        Call::Queue(to, None) => fsm.queue_state(world, value(fsm.chart(), to, stamp)),
        Call::Queue(to, Some(limit)) => {
            fsm.queue_state_for(world, value(fsm.chart(), to, stamp), limit)
        }
        Call::CancelQueued => {
            fsm.cancel_queued_state();
            Ok(())
        }
        Call::CancelTimers => {
            fsm.cancel_timers();
            Ok(())
        }
        Call::CancelTimer(to) => {
            fsm.cancel_timer(real_target(to).map(|to| key(fsm.chart(), to)));
            Ok(())
        }
        Call::ClearCooldown(state) => {
            fsm.clear_cooldown(key(fsm.chart(), state));
            Ok(())
        }
        Call::Settle => fsm.settle(world),
        Call::Revert => fsm.revert_to_previous_state(world),
        Call::EnableGlobal(true) => fsm.enable_global_state(world),
        Call::EnableGlobal(false) => fsm.disable_global_state(world),
        Call::Send(message) => {
            return fsm.send(world, message).map(bool::from).map_err(|it| error(&it));
        }
        Call::Edit(edit) => return S::edit(fsm, world, edit).map_err(|it| error(&it)),
    };
    result.map(|()| false).map_err(|it| error(&it))
}

pub fn report<E: Key, S, O>(fsm: &FsmManager<E, S, O>) -> Report {
    assert_eq!(fsm.is_running(), fsm.current_state().is_some());
    let place = Place {
        current: fsm.current_state().map(Position::state),
        previous: fsm.previous_state().map(Position::state),
        time: fsm.time_in_state(),
        active: active(fsm.chart(), |key| (fsm.is_in(key), fsm.current_in(key))),
        cooling: cooling(fsm.chart(), |key| fsm.cooldown_left(key)),
        paused: paused(fsm.chart(), fsm.paused_states(), |key| fsm.is_paused(key)),
        values: values(fsm.active_states()),
        paused_values: fsm.paused_states().filter_map(E::value).collect(),
        previous_value: fsm.previous_state().and_then(E::value),
    };
    let view = fsm.view();
    let visit = |it: E| {
        (
            it.state(),
            view.time_in(it.to_key()).unwrap(),
            view.previous_of(it.to_key()).map(Position::state),
        )
    };
    let standing = Standing {
        visits: fsm.active_states().map(visit).collect(),
        timers: (view.timers())
            .map(|it| (it.state.map_or(ROOT, Position::state), target(it.to), it.left))
            .collect(),
        queued: view.queued().map(|it| (it.state.state(), it.to.state(), it.left)).collect(),
        cooldowns: view.cooldowns().map(|it| (it.state.state(), it.left)).collect(),
        paused: view.paused().map(|it| (it.push, it.state.state(), it.time)).collect(),
        global_enabled: view.is_global_state_enabled(),
    };
    Report { place, standing }
}
