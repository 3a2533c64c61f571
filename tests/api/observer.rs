//! The stream of events, and the `tracing` events made from it.

use std::io::Read;

use fsm_core::observe::{FsmEvent, FsmObserver, FsmView, Tracer};

use self::Guard::*;
use crate::support::*;

key! {
    #[fsm(on("die" => Dead))]
    enum Guard {
        #[fsm(on("noise" => Chase), to(Rest))] Idle,
        #[fsm(after(ms(10) => Search))] Chase,
        #[fsm(when(|_| true => Sulk))] Search,
        #[fsm(done = Idle)] Sulk,
        Rest,
        Dead,
    }
}

/// Writes each event as a line.
#[derive(Default)]
struct Lines(Vec<String>);

impl FsmObserver<Guard> for Lines {
    fn observe(&mut self, event: &FsmEvent<'_, Guard>, view: FsmView<'_, Guard>) {
        let chart = view.chart();
        let name = |state: Option<Guard>| state.map_or("-", |state| chart.name(state));
        self.0.push(match *event {
            FsmEvent::Tick { dt, .. } => format!("tick {dt:?}"),
            FsmEvent::Hook { state, hook, .. } => format!("{hook} {}", name(state)),
            FsmEvent::CallEnded { .. } | FsmEvent::Registry { .. } => return,
            FsmEvent::Transition { from, to, cause, rule, .. } => {
                let to = to.and_then(fsm_core::chart::Target::state);
                let rule =
                    rule.map_or(String::new(), |it| format!(", #{} {}", it.index, it.trigger));
                format!("{} > {} by {}{rule}", name(from), name(to), cause.display(chart))
            }
            FsmEvent::Queued { state, to, .. } => format!("{to:?} waits for {state:?}"),
            FsmEvent::Refused { to, cause, error, .. } => {
                format!("{} refused to {}: {error:?}", name(to), cause.display(chart))
            }
            FsmEvent::Message { message, .. } => format!("message {message}"),
            FsmEvent::Unhandled { message, .. } => format!("unhandled {message}"),
            _ => format!("{event:?}"),
        });
    }
}

fn guard() -> FsmManager<Guard> {
    machine([(Idle, busy(10)), (Sulk, on(Hook::Enter, |fsm| fsm.finish()))])
}

#[test]
fn every_event_comes_in_order_with_its_cause_and_rule() {
    let mut test = FsmTest::new(guard().with_observer(Lines::default()), Notes::new());
    test.start().send("noise").ticks(2).queue_state(Rest).tick().send("rain").send("die");
    test.call(|fsm, notes| fsm.set_current_state(notes, Idle)).unwrap_err();
    test.step(|fsm, notes| fsm.set_global_state(notes, on(Hook::LateUpdate, |fsm| fsm.stop())));
    test.step(|fsm, notes| fsm.late_update(notes, ms(1)));
    let expected = r#"- > Idle by a call from outside
on_enter Idle
message noise
on_message Idle
Idle > Chase by a rule of Idle, #1 on "noise"
on_exit Idle
on_enter Chase
tick 10ms
on_update Chase
Chase > Search by a timer of Chase, #3 after 10ms
on_exit Chase
on_enter Search
tick 10ms
on_update Search
Search > Sulk by a rule of Search, #4 when |_| true
on_exit Search
on_enter Sulk
Sulk > Idle by on_enter of Sulk, #5 done
on_exit Sulk
on_enter Idle
Rest waits for Idle
tick 10ms
on_update Idle
Idle > Rest by the queue of Idle, #2 in code
on_exit Idle
on_enter Rest
message rain
on_message Rest
unhandled rain
message die
on_message Rest
Rest > Dead by a rule from anywhere, #0 on "die"
on_exit Rest
on_enter Dead
Idle refused to a call from outside: Undeclared { from: Dead, to: Idle, chart: Chart(Guard) }
on_enter -
on_late_update -
Dead > - by on_late_update of the global state
on_exit Dead
on_exit -"#;
    assert_eq!(test.observer().0, expected.lines().collect::<Vec<_>>());
}

#[test]
fn it_sees_every_refusal_though_the_call_returns_the_first() {
    let state = timed(10, Sulk).update(|_, fsm| fsm.finish());
    let mut test =
        FsmTest::new(machine([(Idle, state)]).with_observer(Lines::default()), Notes::new());
    assert_refused!(test.start().call(|fsm, notes| fsm.update(notes, ms(10))), NoDone { .. });
    assert_eq!(
        test.observer().0[4..],
        [
            "- refused to on_update of Idle: NoDone { state: Some(Idle), chart: Chart(Guard) }",
            "Sulk refused to a timer of Idle: Undeclared { from: Idle, to: Sulk, chart: Chart(Guard) }",
        ]
    );
}

#[test]
fn observers_can_be_paired_lent_boxed_and_switched_off() {
    let (mut lent, notes) = (Lines::default(), &mut Notes::new());
    let mut fsm = guard().with_observer((&mut lent, None::<Box<Lines>>));
    fsm.start(notes).unwrap();
    fsm.observer_mut().1 = Some(Box::default());
    fsm.update(notes, ms(1)).unwrap();
    assert_eq!(fsm.observer_mut().1.take().unwrap().0, ["tick 1ms", "on_update Idle"]);
    assert_eq!(
        lent.0,
        ["- > Idle by a call from outside", "on_enter Idle", "tick 1ms", "on_update Idle"]
    );
}

#[test]
fn the_tracer_gives_structured_fields() {
    let (mut reader, writer) = std::io::pipe().unwrap();
    let format = tracing_subscriber::fmt().json().flatten_event(true).without_time();
    let subscriber =
        format.with_max_level(tracing::Level::TRACE).with_writer(std::sync::Mutex::new(writer));
    tracing::subscriber::with_default(subscriber.finish(), || {
        let mut test = FsmTest::new(guard().with_observer(Tracer::new(7)), Notes::new());
        test.start().queue_state(Rest).tick().send("rain");
        test.call(|fsm, notes| fsm.change_state(notes, Idle)).unwrap_err();
    });
    let mut json = String::new();
    reader.read_to_string(&mut json).unwrap();
    let labels = r#""agent":"7","machine":"Guard","#;
    assert!(
        json.lines().all(|line| line.contains(labels) && line.ends_with(r#","target":"fsm"}"#)),
        "{json}"
    );
    assert_eq!(
        json.replace(labels, "").replace(r#","target":"fsm""#, ""),
        r#"{"level":"DEBUG","message":"transition","to":"Idle","cause":"a call from outside"}
{"level":"DEBUG","message":"enter","state":"Idle"}
{"level":"DEBUG","message":"queued","state":"Idle","to":"Rest"}
{"level":"TRACE","message":"tick","dt":"10ms"}
{"level":"TRACE","message":"hook","state":"Idle","hook":"on_update"}
{"level":"DEBUG","message":"transition","from":"Idle","to":"Rest","cause":"the queue of Idle","rule":"in code"}
{"level":"DEBUG","message":"exit","state":"Idle"}
{"level":"DEBUG","message":"enter","state":"Rest"}
{"level":"DEBUG","message":"message","content":"\"rain\""}
{"level":"TRACE","message":"hook","state":"Rest","hook":"on_message"}
{"level":"DEBUG","message":"unhandled","content":"\"rain\""}
{"level":"WARN","message":"refused","to":"Idle","cause":"a call from outside","error":"`Guard::Rest` may not go to `Guard::Idle`: add `#[fsm(to(Idle))]` to it"}
"#
    );
}

#[test]
fn the_two_kinds_of_rule_are_different_causes() {
    use fsm_core::observe::Cause;

    #[derive(Default)]
    struct Causes(Vec<Cause<Guard>>);

    impl FsmObserver<Guard> for Causes {
        fn observe(&mut self, event: &FsmEvent<'_, Guard>, _: FsmView<'_, Guard>) {
            if let FsmEvent::Transition { cause, rule: Some(_), .. } = event {
                self.0.push(*cause);
            }
        }
    }

    let mut test = FsmTest::new(machine([]).with_observer(Causes::default()), Notes::new());
    test.start().send("noise").ticks(2);
    assert!(matches!(
        test.observer().0[..],
        [
            Cause::MessageRule { state: Some(Idle), .. },
            Cause::Timer { state: Some(Chase), .. },
            Cause::WhenRule { state: Some(Search), .. },
        ]
    ));
}

#[test]
fn nothing_is_reported_or_ruled_on_after_a_stop() {
    let state = FnState::<Guard>::new().message(|_, _, fsm| {
        fsm.send("late");
        fsm.stop();
        Handled::No
    });
    let mut test =
        FsmTest::new(machine([(Idle, state)]).with_observer(Lines::default()), Notes::new());
    test.start().send("die");
    let expected = [
        "message die",
        "on_message Idle",
        "Idle > - by on_message of Idle",
        "on_exit Idle",
        "unhandled die",
    ];
    assert_eq!(test.observer().0[2..], expected);
}

#[test]
fn code_is_credited_to_the_entry_of_a_to_list_that_names_its_target() {
    key! {
        enum Fork { #[fsm(on("right" => Right), to(Left, Right))] Road, Left, Right }
    }

    struct Taken(Vec<usize>);

    impl FsmObserver<Fork> for Taken {
        fn observe(&mut self, event: &FsmEvent<'_, Fork>, _: FsmView<'_, Fork>) {
            if let FsmEvent::Transition { rule: Some(rule), .. } = event {
                self.0.push(rule.index);
            }
        }
    }

    let mut test = FsmTest::new(machine([]).with_observer(Taken(Vec::new())), Notes::new());
    test.start().set_current_state(Fork::Right);
    assert_eq!(test.observer().0, [2]);
}

#[test]
fn edits_of_the_registry_reach_an_observer_however_it_is_held() {
    use fsm_core::observe::RegistryEdit::{self, Put, Removed};

    #[derive(Default)]
    struct Edits(Vec<(Option<Guard>, RegistryEdit)>);

    impl FsmObserver<Guard> for Edits {
        fn observe(&mut self, event: &FsmEvent<'_, Guard>, _: FsmView<'_, Guard>) {
            if let FsmEvent::Registry { state, edit, .. } = *event {
                self.0.push((state, edit));
            }
        }
    }

    let mut lent = Edits::default();
    let fsm = guard().with_observer((&mut lent, Some(Box::<Edits>::default())));
    let mut test = FsmTest::new(fsm, Notes::new());
    test.start().step(|fsm, _| fsm.remove_state(Rest));
    test.call(|fsm, _| fsm.remove_state(Rest)).unwrap_err();
    test.call(|fsm, _| fsm.replace_state(Idle, ())).unwrap_err();
    test.step(|fsm, _| fsm.add_state(Rest, ())).step(|fsm, notes| fsm.set_global_state(notes, ()));
    let expected = [(Some(Rest), Removed), (Some(Rest), Put), (None, Put)];
    let (first, second) = test.observer();
    assert_eq!([&first.0, &second.as_ref().unwrap().0], [&expected; 2]);
}

#[test]
fn the_end_of_each_call_shows_a_timer_that_has_no_event() {
    #[derive(Default)]
    struct Ends(Vec<String>);

    impl FsmObserver<Guard> for Ends {
        fn observe(&mut self, event: &FsmEvent<'_, Guard>, machine: FsmView<'_, Guard>) {
            if let FsmEvent::CallEnded { .. } = event {
                self.0.push(machine.to_string());
            }
        }
    }

    let mut lent = Ends::default();
    let idle = on(Hook::Update, |fsm| fsm.set_current_state_after(Rest, ms(50)));
    let fsm = machine([(Idle, idle)]).with_observer((&mut lent, Some(Box::<Ends>::default())));
    let mut test = FsmTest::new(fsm, Notes::new());
    test.start().tick().send("die");
    let expected = ["Idle for 0ns", "Idle for 10ms, timer to Rest in 50ms", "Dead for 0ns"];
    let (first, second) = test.observer();
    assert_eq!([&first.0, &second.as_ref().unwrap().0], [&expected; 2]);
}

#[test]
fn a_finish_names_its_rule_in_an_open_chart_too() {
    key!(
        enum Chore {
            #[fsm(done = Rest)]
            Work,
            Rest,
        }
    );
    struct Triggers(Notes);
    impl FsmObserver<Chore> for Triggers {
        fn observe(&mut self, event: &FsmEvent<'_, Chore>, _: FsmView<'_, Chore>) {
            if let FsmEvent::Transition { rule: Some(rule), .. } = event {
                self.0.push(rule.trigger.to_string());
            }
        }
    }
    let fsm = machine([(Chore::Work, on(Hook::Update, |fsm| fsm.finish()))]);
    let mut test = FsmTest::new(fsm.with_observer(Triggers(Notes::new())), Notes::new());
    assert_eq!(test.start().tick().observer().0, ["done"]);
}

#[test]
fn overwriting_a_machine_overwrites_its_observer() {
    #[derive(Clone, Default, FsmStateSet)]
    #[fsm(key = Flat)]
    struct States {
        a: (),
        b: (),
        c: (),
    }
    #[derive(Clone)]
    struct Count(u32);
    impl FsmObserver<Flat> for Count {
        fn observe(&mut self, _: &FsmEvent<'_, Flat>, _: FsmView<'_, Flat>) {
            self.0 += 1;
        }
    }
    let [mut fsm, other] =
        [1, 2].map(|it| FsmManager::from_set(States::default()).with_observer(Count(it)));
    fsm.clone_from(&other);
    assert_eq!(fsm.observer().0, 2);
}
