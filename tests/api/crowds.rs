//! The order in which a crowd of layered agents runs.

use std::time::Duration;

use fsm_core::prelude::*;

macro_rules! hero {
    ($key:ident, $set:ident $(, $more:ident: $field:ident)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
        #[fsm(context = bool)]
        enum $key {
            #[fsm(parallel)] Alive,
            #[fsm(parent = Alive)] Legs,
            #[fsm(parent = Legs)] Ground,
            #[fsm(parent = Ground)] Stand,
            #[fsm(parent = Ground)] Run,
            #[fsm(parent = Legs)] Fall,
            #[fsm(parent = Alive)] Arms,
            #[fsm(parent = Arms)] Rest,
            #[fsm(parent = Arms, parallel)] Armed,
            #[fsm(parent = Armed)] Left,
            #[fsm(parent = Left)] Low,
            #[fsm(parent = Left)] High,
            #[fsm(parent = Armed)] Right,
            #[fsm(parent = Right)] Aim,
            #[fsm(parent = Right)] Fire,
            Dead,
            $($more)?
        }

        #[derive(Default, FsmStateSet)]
        #[fsm(key = $key)]
        struct $set {
            #[fsm(global)] note: Note,
            stand: (), run: (), fall: (), rest: (), low: (), high: (), aim: (), fire: (), dead: (),
            $($field: ())?
        }

        impl FsmState<$key> for Note {
            fn on_update(&mut self, has_run: &mut bool, _: &mut FsmControl<$key>) {
                *has_run = true;
            }
        }
    };
}

#[derive(Default)]
struct Note;

hero!(Sixteen, SixteenStates);
hero!(Seventeen, SeventeenStates, Ghost: ghost);

/// The leaves of 64 agents that go round 16 combinations: in slice order, and in the order in which they ran.
fn orders<E, S>() -> [Vec<Vec<E>>; 2]
where
    E: for<'a> FsmKey<Context<'a> = bool>,
    S: FsmStateSet<Key = E> + Default,
{
    let arms = ["Rest", "Low Aim", "Low Fire", "High Aim", "High Fire"];
    let alive =
        ["Stand", "Run", "Fall"].into_iter().flat_map(|legs| arms.map(|it| [legs, it].join(" ")));
    let spawn = |names: String| {
        let mut fsm = FsmManager::from_set(S::default());
        for name in names.split(' ') {
            fsm.set_current_state(&mut false, fsm.chart().find(name).unwrap()).unwrap();
        }
        fsm
    };
    let mut crowd: Vec<_> = alive.chain(["Dead".into()]).cycle().take(64).map(spawn).collect();
    let mut ran = Vec::new();
    FsmManager::update_crowd(&mut crowd, Duration::ZERO, |fsm, turn| {
        let mut has_run = false;
        turn.run(fsm, &mut has_run);
        ran.extend(has_run.then(|| fsm.active_leaves().collect()));
    })
    .unwrap();
    [crowd.iter().map(|fsm| fsm.active_leaves().collect()).collect(), ran]
}

#[test]
fn each_of_sixteen_combinations_runs_together() {
    let [slice, ran] = orders::<Sixteen, SixteenStates>();
    let grouped: Vec<_> = slice[..16].iter().rev().flat_map(|it| vec![it.clone(); 4]).collect();
    assert_eq!(ran, grouped);
}

#[test]
fn a_chart_with_more_runs_in_slice_order() {
    let [slice, ran] = orders::<Seventeen, SeventeenStates>();
    assert_eq!(ran, slice);
}
