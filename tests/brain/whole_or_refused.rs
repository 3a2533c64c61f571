//! Random machines with every kind of state, run straight through and with a save and a load on each frame.

use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;
use fsm_brain::{Brain, BrainControl, BrainKey, Registry};
use fsm_core::prelude::*;
use fsm_core::save::{Restorer, Saver};
use fsm_core::testing::FsmTest;

use self::Kind::*;
use crate::game::{World, file};

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = World, message = u32, state = ())]
enum Key {
    #[fsm(history, after(ms(230) => Both))]
    Tree,
    #[fsm(parent = Tree, after(ms(70) => B))]
    A,
    #[fsm(parent = Tree, cooldown = ms(90), on(1 => push(A)))]
    B,
    #[fsm(parallel, on(2 => Tree))]
    Both,
    #[fsm(parent = Both)]
    C,
    #[fsm(parent = Both)]
    D,
    #[fsm(after(ms(110) => pop()))]
    E,
}

const KEYS: [Key; 7] = [Key::Tree, Key::A, Key::B, Key::Both, Key::C, Key::D, Key::E];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Empty,
    Counter { is_saved: bool },
    FreshCounter { is_saved: bool },
    BuiltCounter { is_marked: bool },
    Closure { captures: bool },
    Steps,
    Scripted,
    Thinker { is_saved: bool },
    Nested { seed: u64 },
}

/// Its log shows all that it holds.
#[derive(Default)]
struct Count(u32);

impl FsmState<Key> for Count {
    fn on_update(&mut self, world: &mut World, fsm: &mut FsmControl<Key>) {
        self.0 += 1;
        world.log.push(format!("{} at {:?}", self.0, fsm.time_in_state()));
    }
}

#[derive(Default)]
struct SavedCount(Count);

impl FsmState<Key> for SavedCount {
    fn on_update(&mut self, world: &mut World, fsm: &mut FsmControl<Key>) {
        self.0.on_update(world, fsm);
    }

    fn on_save(&self, save: &mut Saver) {
        save.put("count", &self.0.0);
    }

    fn on_restore(&mut self, save: &mut Restorer) {
        self.0.0 = save.get("count").unwrap_or(self.0.0);
    }
}

fn thinker(is_saved: bool) -> FnState<Key> {
    let mut registry = Registry::<World>::new();
    let count = |name: &String, count: &mut u32, world: &mut World, _: &mut BrainControl<World>| {
        *count += 1;
        world.log.push(format!("{name}{count}"));
    };
    registry.action_with_memory("count", count).action_with_visit_memory("tally", count);
    if is_saved {
        registry.save_memory::<u32>();
    }
    let states = [
        "name = 'a', update = [{ count = 'a' }], transitions = [{ after = '50ms', to = 'b' }]",
        "name = 'b', update = [{ tally = 'b' }], transitions = [{ after = '80ms', to = 'a' }]",
    ];
    let brain = Brain::parse(&registry, "test.toml", &file(&states)).unwrap();
    let host = SubMachine::<Key, BrainKey<World>>::new(|world| world);
    FnState::extending(host.manager(move || brain.agent()))
}

impl Kind {
    /// Most are whole, or hardly a machine would be. Only the outermost machine nests another.
    fn random(random: &mut Rng, may_nest: bool) -> Self {
        let is_saved = random.u8(..12) > 0;
        match random.u8(..9) {
            0 => Counter { is_saved },
            1 => FreshCounter { is_saved },
            2 => BuiltCounter { is_marked: is_saved },
            3 => Closure { captures: !is_saved },
            4 | 5 => Steps,
            6 if !is_saved => Scripted,
            7 if may_nest => Thinker { is_saved },
            8 if may_nest => Nested { seed: random.u64(..) },
            _ => Empty,
        }
    }

    fn is_whole(self) -> bool {
        match self {
            Empty | Steps => true,
            Scripted => false,
            Counter { is_saved } | FreshCounter { is_saved } | Thinker { is_saved } => is_saved,
            BuiltCounter { is_marked } => is_marked,
            Closure { captures } => !captures,
            Nested { seed } => kinds(seed, false).into_iter().all(Self::is_whole),
        }
    }

    fn state(self) -> FnState<Key> {
        let log = |world: &mut World, fsm: &mut FsmControl<Key>| {
            world.log.push(format!("{:?} at {:?}", fsm.own_state(), fsm.time_in_state()));
        };
        let built = || Fresh::new(|_: &World| SavedCount(Count(100)));
        let mut count = Count(0);
        match self {
            Empty => FnState::new(),
            Counter { is_saved: true } => FnState::extending(SavedCount(count)),
            Counter { .. } => FnState::extending(count),
            FreshCounter { is_saved: true } => FnState::extending(Fresh::<SavedCount>::default()),
            FreshCounter { .. } => FnState::extending(Fresh::<Count>::default()),
            BuiltCounter { is_marked: true } => FnState::extending(built().saved()),
            BuiltCounter { .. } => FnState::extending(built()),
            Closure { captures: false } => FnState::<Key>::new().enter(log).exit(log),
            Closure { .. } => FnState::<Key>::new().update(move |it, fsm| count.on_update(it, fsm)),
            Steps => FnState::extending(
                Sequence::<Key>::new()
                    .wait(ms(35))
                    .run(log)
                    .wait_for_message(|_| true)
                    .run(log)
                    .wait(ms(45))
                    .run(log),
            ),
            Scripted => FnState::extending(Script::<Key>::new(async |cue| cue.wait(ms(35)).await)),
            Thinker { is_saved } => thinker(is_saved),
            Nested { seed } => FnState::extending(
                SubMachine::<Key, Key>::new(|it| it).manager(move || machine(kinds(seed, false))),
            ),
        }
    }
}

fn kinds(seed: u64, may_nest: bool) -> [Kind; 7] {
    let mut random = Rng::with_seed(seed);
    KEYS.map(|_| Kind::random(&mut random, may_nest))
}

fn machine(kinds: [Kind; 7]) -> FsmManager<Key> {
    let mut fsm = FsmManager::new();
    for (key, kind) in KEYS.into_iter().zip(kinds) {
        fsm.replace_state(key, kind.state()).unwrap();
    }
    fsm
}

/// Plays one random frame, and gives its hooks, what they logged and its errors.
fn frame(test: &mut FsmTest<'static, Key>, seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let key = random.choice(KEYS).unwrap();
    test.clear_log().arrange(|world| world.log.clear());
    let input = test.call(|fsm, world| match random.u8(..14) {
        0 => fsm.set_current_state(world, key),
        1 => fsm.push_state(world, key),
        2 => fsm.push_state(world, fsm.current_state().unwrap_or(key)),
        3 => fsm.pop_state(world),
        4 => fsm.queue_state(world, key),
        5 | 6 => fsm.send(world, random.u32(..3)).map(drop),
        _ => Ok(()),
    });
    let update = test.call(|fsm, world| fsm.update(world, ms(random.u64(1..60))));
    format!("{input:?} {update:?} {:?} {:?}", test.log(), test.context().log)
}

#[test]
#[cfg_attr(not(feature = "long-tests"), ignore = "it takes long")]
fn a_save_gives_the_same_hooks_or_the_first_is_refused_and_names_its_states() {
    let (mut whole, mut refused) = (BTreeSet::new(), BTreeSet::new());
    for seed in 0..150 {
        let kinds = kinds(seed, true);
        let new = || FsmTest::new(machine(kinds), World::default());
        let (mut straight, mut loaded) = (new(), new());
        straight.start();
        loaded.start();

        let partial = KEYS.into_iter().zip(kinds).filter(|(_, kind)| !kind.is_whole());
        if let Err(FsmError::Unsaved { states, .. }) = loaded.fsm().snapshot().check() {
            let expected: Vec<_> =
                partial.clone().map(|(key, _)| format!("Key::{key:?}")).collect();
            let mut hosts: Vec<_> =
                states.iter().filter_map(|it| it.split(" in ").last()).collect();
            hosts.dedup();
            assert_eq!(hosts, expected, "seed {seed}");
            assert!(postcard::to_allocvec(&loaded.fsm().snapshot()).is_err());
            refused.extend(partial.map(|(_, kind)| kind.min(Nested { seed: 0 })));
            continue;
        }
        assert_eq!(partial.count(), 0, "seed {seed}");
        for number in 0..40 {
            let save = postcard::to_allocvec(&loaded.fsm().snapshot()).unwrap();
            loaded = new();
            loaded.step(|fsm, _| fsm.restore(&postcard::from_bytes(&save).unwrap()));
            let [straight, loaded] =
                [&mut straight, &mut loaded].map(|test| frame(test, seed * 100 + number));
            assert_eq!(loaded, straight, "seed {seed}, frame {number}: {kinds:?}");
        }
        whole.extend(kinds.map(|kind| kind.min(Nested { seed: 0 })));
    }
    assert_eq!((whole.len(), refused.len()), (8, 7), "each kind is tried: {whole:?} {refused:?}");
}
