//! Updates and transitions allocate nothing: from the start in a flat machine, and otherwise once
//! it is warm. The context counts entries, to show that the measured frames did the work.

use crate::support::*;

trait Counting: for<'a> FsmSendKey<Context<'a> = u32, Message = u8> {}

impl<E: for<'a> FsmSendKey<Context<'a> = u32, Message = u8>> Counting for E {}

macro_rules! counting_key {
    ($(#[$option:meta])* enum $name:ident $variants:tt) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
        #[fsm(context = u32, message = u8, state = Count)]
        $(#[$option])*
        enum $name $variants
    };
}

#[derive(Default)]
struct Count;

impl<E: Counting> FsmState<E> for Count {
    fn on_enter(&mut self, entries: &mut u32, _: &mut FsmControl<E>) {
        *entries += 1;
    }
}

counting_key! {
    enum Flat { A, #[fsm(on(1 => C))] B, #[fsm(when(|_| true => A))] C }
}

fn counted<E: Counting>() -> FnState<E> {
    FnState::extending(Count)
}

fn with<E: Counting>(states: impl IntoIterator<Item = (E, FnState<E>)>) -> FsmManager<E> {
    let mut fsm = FsmManager::new();
    for (key, state) in states {
        fsm.replace_state(key, state).unwrap();
    }
    fsm
}

/// The allocations and entries of 100 frames. With no frames to warm up, they include `start`.
fn measure<E: Counting>(
    mut fsm: FsmManager<E, impl FsmStateSet<Key = E>>,
    warm_up: u32,
) -> (u64, u32) {
    let mut play = |frames| {
        let mut entries = 0;
        for _ in 0..frames {
            fsm.start(&mut entries).unwrap();
            fsm.fixed_update(&mut entries, ms(10)).unwrap();
            fsm.update(&mut entries, ms(10)).unwrap();
            fsm.late_update(&mut entries, ms(10)).unwrap();
            fsm.send(&mut entries, 1).unwrap();
        }
        entries
    };
    play(warm_up);
    let mut entries = 0;
    (allocation_counter::measure(|| entries = play(100)).count_total, entries)
}

#[test]
fn the_counter_sees_a_hook_allocate() {
    let state = counted::<Flat>().update(|_, _| drop(std::hint::black_box(Box::new(1))));
    assert_eq!(measure(with([(Flat::A, state)]), 0), (100, 1));
}

#[test]
fn layers_whose_declared_timers_tie_and_catch_up() {
    counting_key! {
        #[fsm(parallel)]
        enum Beats {
            Slow,
            #[fsm(parent = Slow, after(ms(20) => B), after(ms(50) => A))] A,
            #[fsm(parent = Slow, after(ms(20) => A))] B,
            Fast,
            #[fsm(parent = Fast, after(ms(4) => C))] C,
        }
    }
    assert_eq!(measure(FsmManager::<Beats>::new(), 0), (0, 4 + 50 + 250));
}

#[test]
fn boxed_states_with_rules_and_a_global_state() {
    let a = counted::<Flat>().update(|_, fsm| fsm.set_current_state(Flat::C));
    let c = counted::<Flat>().enter(|_, fsm| fsm.revert_to_previous_state());
    let mut fsm = with([(Flat::A, a), (Flat::C, c)]);
    fsm.set_global_state(&mut 0, Count).unwrap();
    assert_eq!(measure(fsm, 0), (0, 202));
}

#[test]
fn a_struct_of_states_from_its_very_construction() {
    #[derive(Clone, Default, FsmStateSet)]
    #[fsm(key = Flat)]
    struct States {
        a: (),
        b: (),
        c: (),
    }
    let counts = allocation_counter::measure(|| {
        let (mut fsm, ctx) = (FsmManager::from_set(States::default()), &mut 0);
        fsm.set_current_state(ctx, Flat::B).unwrap();
        fsm.send(ctx, 1).unwrap();
        fsm.update(ctx, ms(1)).unwrap();
        fsm.revert_to_previous_state(ctx).unwrap();
        assert_eq!(fsm.clone().current_state(), Some(Flat::C));
        fsm.stop(ctx).unwrap();
    });
    assert_eq!(counts.count_total, 0);
}

#[test]
fn declared_timers() {
    counting_key!(
        enum Blink {
            #[fsm(after(ms(10) => Off))]
            On,
            #[fsm(after(ms(30) => On))]
            Off,
        }
    );
    assert_eq!(measure(FsmManager::<Blink>::new(), 0), (0, 51));
}

#[test]
fn sent_messages() {
    let a = counted::<Flat>().update(|_, fsm| {
        fsm.set_current_state(Flat::B);
        (1..=8).for_each(|message| fsm.send(message));
    });
    assert_eq!(measure(with([(Flat::A, a)]), 0), (0, 151));
}

#[test]
fn timers_and_queues_once_warm_even_across_a_stop() {
    let a = counted::<Flat>().exit_guard(|_, fsm| fsm.time_in_state() >= ms(20)).enter(|_, fsm| {
        fsm.set_current_state_after(Flat::A, ms(90));
        fsm.set_current_state_after(Flat::B, ms(90));
        fsm.queue_state(Flat::C);
    });
    let c = counted::<Flat>().late_update(|_, fsm| fsm.stop());
    assert_eq!(measure(with([(Flat::A, a), (Flat::C, c)]), 2), (0, 100));
}

#[test]
fn sequences_and_fresh_states_once_warm() {
    let steps = Sequence::<Flat>::new().wait(ms(15)).wait_for_message(|_| true).go_to(Flat::C);
    let fresh = FnState::extending(Fresh::<Count>::default());
    let fsm = with([(Flat::A, FnState::extending(steps)), (Flat::C, fresh)]);
    assert_eq!(measure(fsm, 2), (0, 33));
}

#[test]
fn a_tree_with_history_and_timers_once_warm() {
    counting_key! {
        enum Boss {
            #[fsm(history = deep, after(ms(30) => Stagger))] Fight,
                #[fsm(parent = Fight, after(ms(20) => Slam))] Jab,
                #[fsm(parent = Fight, after(ms(20) => Jab))] Slam,
            #[fsm(after(ms(10) => Fight))] Stagger,
        }
    }
    assert_eq!(measure(FsmManager::<Boss>::new(), 4), (0, 100));
}

#[test]
fn many_layers_that_all_request_at_once_once_warm() {
    counting_key! {
        enum Swarm {
            #[fsm(parallel, on(1 => Hive))] Hive,
            #[fsm(parent = Hive)] L0, #[fsm(parent = Hive)] L1, #[fsm(parent = Hive)] L2,
            #[fsm(parent = Hive)] L3, #[fsm(parent = Hive)] L4, #[fsm(parent = Hive)] L5,
            #[fsm(parent = Hive)] L6, #[fsm(parent = Hive)] L7, #[fsm(parent = Hive)] L8,
            #[fsm(parent = Hive)] L9, #[fsm(parent = Hive)] LA, #[fsm(parent = Hive)] LB,
        }
    }
    let restless = |layer| {
        let state = counted::<Swarm>().enter(move |_, fsm| {
            fsm.set_current_state_after(layer, ms(99));
            if fsm.message().is_some() {
                fsm.set_current_state(layer);
            }
        });
        (layer, state)
    };
    let chart = fsm_core::chart::Chart::<Swarm>::new();
    assert_eq!(measure(with(chart.children(Swarm::Hive).map(restless)), 1), (0, 100 * (13 + 12)));
}

#[test]
fn closures_cooldowns_and_timers_allocate_only_on_first_use() {
    counting_key! {
        enum Ninja {
            #[fsm(on(1 if |entries| *entries > 0 => Dash), when(|_, fsm| fsm.time_in_state() > ms(5) => Dash))]
            Run,
            #[fsm(after(|_| ms(15) => Run), cooldown = |_| ms(25))]
            Dash,
        }
    }
    let queues = counted::<Ninja>()
        .exit_guard(|_, _| false)
        .enter(|_, fsm| fsm.queue_state_for(Ninja::Run, ms(1)));
    assert_eq!(measure(with([(Ninja::Dash, queues)]), 10), (0, 50));
}

counting_key! {
    enum Stacked {
        #[fsm(on(1 => push(Menu)))] Play,
        #[fsm(parent = Play, after(ms(500) => Walk), cooldown = ms(5))] Walk,
        #[fsm(when(|_| true => pop()))] Menu,
    }
}

#[test]
fn a_push_and_a_pop_allocate_nothing_after_the_first() {
    assert_eq!(measure(FsmManager::<Stacked>::new(), 2), (0, 100));
}

#[test]
fn a_script_that_waits_allocates_nothing() {
    let script = Script::<Flat>::new(async |cue| {
        let beat = async {
            loop {
                cue.wait(ms(15)).await;
                cue.next_tick().await;
            }
        };
        let condition = cue.wait_until(|entries| *entries > 5);
        futures_lite::future::or(
            beat,
            futures_lite::future::or(condition, cue.wait_for_message(|_| false)),
        )
        .await;
    });
    assert_eq!(measure(with([(Flat::A, FnState::extending(script))]), 1), (0, 0));
}

#[test]
fn a_sub_machine_allocates_nothing_once_it_is_warm() {
    let inner = SubMachine::<Flat, Stacked>::new(|entries| entries).messages(|it| Some(*it));
    assert_eq!(measure(with([(Flat::A, FnState::extending(inner))]), 2), (0, 100));
}
