//! Sub-machines, as part of their hosts' steps.

use fsm_core::prelude::*;
use fsm_inspector::Inspector;
use serde_json::{Value, json};

use crate::game::{Cook, CookKey, Pot, SECOND, cook, list, trace};
use crate::recording::story;

fn last_step(inspector: &Inspector) -> Value {
    list(&trace(&inspector.to_html())["agents"][0]["steps"]).last().unwrap().clone()
}

#[test]
fn a_machine_within_a_sub_machine_has_its_transitions_its_times_and_its_errors() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = u32, message = String)]
    enum Inn {
        #[fsm(state = SubMachine::<Inn, Cook>::new(|it| it))]
        Open,
    }
    let inspector = Inspector::new();
    let mut inn = FsmManager::<Inn>::new().with_observer(inspector.attach("inn"));
    inn.start(&mut 0).unwrap();
    inn.send(&mut 0, "soup".into()).unwrap();
    inn.update(&mut 0, 2 * SECOND).unwrap();
    inn.update(&mut 0, 8 * SECOND).unwrap_err();

    let story = story(&inspector);
    assert!(story.contains("\n2s [Pot: Idle -> Boil] Open Stir Boil\n"), "{story}");
    let (step, trace) = (last_step(&inspector), trace(&inspector.to_html()));
    let states = &list(&trace["charts"]).last().unwrap()["states"];
    let burn = list(states).iter().position(|it| it["name"] == "Burn").unwrap();
    assert_eq!(step["active"][2], json!([burn, 10_000_000_000_u64]));
    assert_eq!(step["events"][0]["taken"]["to"], burn);
    assert_eq!(step["events"][1]["failed"], burn);
}

#[test]
fn a_state_that_wraps_a_sub_machine_shows_it_too() {
    struct Apron(SubMachine<Cook, Pot>);
    impl FsmState<Cook> for Apron {
        fn on_enter(&mut self, ctx: &mut u32, fsm: &mut FsmControl<Cook>) {
            self.0.on_enter(ctx, fsm);
        }
        fn on_update(&mut self, ctx: &mut u32, fsm: &mut FsmControl<Cook>) {
            self.0.on_update(ctx, fsm);
        }
    }
    let inspector = Inspector::new();
    let mut cook = cook(&inspector, "cook");
    cook.replace_state(CookKey::Stir, Apron(SubMachine::new(|it| it))).unwrap();
    cook.send(&mut 0, "soup".into()).unwrap();
    cook.update(&mut 0, 2 * SECOND).unwrap();
    assert!(story(&inspector).ends_with("\n2s [Pot: Idle -> Boil] Stir Boil"));
}

#[test]
fn a_restore_leaves_nothing_of_how_a_paused_sub_machine_stood_before() {
    let inspector = Inspector::new();
    let mut cook = cook(&inspector, "cook");
    cook.send(&mut 0, "soup".into()).unwrap();
    cook.send(&mut 0, "phone".into()).unwrap();
    let (early, paused) = (cook.snapshot(), last_step(&inspector)["paused"].clone());
    for seconds in [5, 3] {
        cook.update(&mut 0, seconds * SECOND).unwrap();
    }
    cook.send(&mut 0, "phone".into()).unwrap();
    assert_ne!(last_step(&inspector)["paused"][1][0], paused[1][0]);

    cook.restore(&early).unwrap();
    cook.update(&mut 0, SECOND).unwrap();
    assert_eq!(last_step(&inspector)["paused"], json!([paused[0], [paused[1][0], null]]));
}

#[test]
fn a_machine_does_the_same_whether_or_not_it_is_inspected() {
    let (inspector, mut random) = (Inspector::new().keeping(9999), fastrand::Rng::with_seed(1));
    let (mut inspected, mut plain) = (cook(&inspector, "cook"), FsmManager::<Cook>::new());
    plain.start(&mut 0).unwrap();
    for _ in 0..3000 {
        if let Some(&word) = ["soup", "salt", "dinner", "phone"].get(random.usize(..16)) {
            assert_eq!(
                inspected.send(&mut 0, word.into()).ok(),
                plain.send(&mut 0, word.into()).ok()
            );
        } else if random.u8(..20) == 0 {
            inspected.start(&mut 0).unwrap();
            plain.start(&mut 0).unwrap();
        } else {
            let dt = SECOND * random.u32(..40) / 10;
            assert_eq!(inspected.update(&mut 0, dt).is_ok(), plain.update(&mut 0, dt).is_ok());
        }
        assert_eq!(inspected.view().to_string(), plain.view().to_string());
    }
    assert!(story(&inspector).contains("Pot: Boil -> Burn"));
}
