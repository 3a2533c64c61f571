//! Saving into kept snapshots and clones, and restoring from them, allocates nothing.

use allocation_counter::measure;
use fsm_core::save::{Restorer, Saver};

use self::Hero::*;
use crate::support::{
    Duration, FsmControl, FsmKey, FsmManager, FsmState, FsmStateSet, Snapshot, ms,
};

/// Has history, declared timers and those of hooks, a queued state, and data of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = u32, parallel, state = Busy::default())]
#[rustfmt::skip]
enum Hero {
    Legs,
        #[fsm(parent = Legs, history, after(ms(70) => Fall))] Move,
            #[fsm(parent = Move, after(ms(20) => Run))] Walk,
            #[fsm(parent = Move)] Run,
        #[fsm(parent = Legs, after(ms(30) => Move))] Fall,
    Arms,
        #[fsm(parent = Arms)] Rest,
        #[fsm(parent = Arms)] Swing,
}

#[derive(Clone, Default)]
struct Busy(u32);

impl FsmState<Hero> for Busy {
    fn on_enter(&mut self, _: &mut u32, fsm: &mut FsmControl<Hero>) {
        match fsm.own_state() {
            Some(Rest) => fsm.queue_state(Swing),
            Some(Swing) => fsm.set_current_state_after(Rest, ms(40)),
            _ => {}
        }
    }

    fn on_update(&mut self, checksum: &mut u32, fsm: &mut FsmControl<Hero>) {
        self.0 = (self.0 + 1) % 20;
        *checksum =
            checksum.wrapping_mul(31).wrapping_add(self.0 + fsm.time_in_state().subsec_millis());
    }

    fn can_exit(&self, _: &u32, fsm: &FsmControl<Hero>) -> bool {
        fsm.time_in_state() >= ms(30)
    }

    fn on_save(&self, save: &mut Saver) {
        save.put("count", &self.0);
    }

    fn on_restore(&mut self, save: &mut Restorer) {
        self.0 = save.get("count").unwrap();
    }
}

#[derive(Clone, Default, FsmStateSet)]
#[fsm(key = Hero)]
struct States {
    walk: Busy,
    run: Busy,
    fall: Busy,
    rest: Busy,
    swing: Busy,
}

const DT: Duration = ms(10);

/// Plays frames that each go eight ticks back and nine on, and counts allocations once warm.
fn assert_rolls_back<S: FsmStateSet<Key = Hero>, Kept>(
    new: fn() -> FsmManager<Hero, S>,
    keep: fn(&FsmManager<Hero, S>) -> Kept,
    save: fn(&FsmManager<Hero, S>, &mut Kept),
    restore: fn(&mut FsmManager<Hero, S>, &Kept),
) {
    let (mut fsm, mut plain, mut expected) = (new(), new(), 0);
    fsm.start(&mut 0).unwrap();
    let mut ring: [_; 9] = std::array::from_fn(|_| (keep(&fsm), 0));
    let mut frames = |count| {
        for _ in 0..count {
            restore(&mut fsm, &ring[0].0);
            let mut checksum = ring[0].1;
            for (kept, sum) in &mut ring {
                fsm.update(&mut checksum, DT).unwrap();
                save(&fsm, kept);
                *sum = checksum;
            }
        }
    };
    frames(100);
    assert_eq!(measure(|| frames(100)).count_total, 0);

    plain.start(&mut 0).unwrap();
    (0..208).for_each(|_| plain.update(&mut expected, DT).unwrap());
    assert_eq!((ring[8].1, fsm.snapshot()), (expected, plain.snapshot()));
}

fn restore<S: FsmStateSet<Key = Hero>>(fsm: &mut FsmManager<Hero, S>, kept: &Snapshot<Hero>) {
    fsm.restore(kept).unwrap();
}

#[test]
fn boxed_states_with_snapshots() {
    assert_rolls_back(FsmManager::new, FsmManager::snapshot, FsmManager::snapshot_into, restore);
}

#[test]
fn a_struct_of_states_with_snapshots() {
    let new = FsmManager::<Hero, States>::default;
    assert_rolls_back(new, FsmManager::snapshot, FsmManager::snapshot_into, restore);
}

#[test]
fn a_struct_of_states_with_clones() {
    let new = FsmManager::<Hero, States>::default;
    assert_rolls_back(new, Clone::clone, |fsm, kept| kept.clone_from(fsm), Clone::clone_from);
}

#[test]
fn a_snapshot_is_overwritten_whatever_it_held() {
    let (mut fsm, stopped) = (FsmManager::<Hero>::new(), FsmManager::<Hero>::new());
    fsm.start(&mut 0).unwrap();
    let running = fsm.snapshot();
    let mut kept: Snapshot<Hero> = serde_json::from_value(serde_json::json!(running)).unwrap();
    stopped.snapshot_into(&mut kept);
    assert_eq!(kept, stopped.snapshot());
    fsm.snapshot_into(&mut kept);
    assert_eq!(measure(|| kept.clone_from(&running)).count_total, 0);
    assert_eq!(kept, running);
}
