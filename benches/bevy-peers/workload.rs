//! The workload, our baseline and the timing. Each peer's crate compiles this file against the
//! Bevy that the peer needs, so that a ratio never compares two versions of Bevy.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use fsm_core::prelude::*;
use std::hint::black_box;
use std::time::{Duration, Instant};

const ENTITIES: u32 = 10_000;
/// Enough for a busy crowd to spread over the ring, and for buffers to reach their size.
const WARM_UP_FRAMES: u32 = 100;
const SAMPLES: u32 = 200;
/// With single frames, the fastest sample would be the one in which the fewest switched.
const FRAMES_PER_SAMPLE: u32 = 10;
const TICK: Duration = Duration::from_millis(16);

/// One entity's data.
#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Work {
    rng: u32,
    score: u64,
    entries: u32,
}

impl Work {
    /// The data of every entity, before its first entry.
    pub fn crowd() -> impl Iterator<Item = Self> {
        (0..ENTITIES).map(|index| Self {
            rng: (index + 1).wrapping_mul(2_654_435_761) | 1,
            score: 0,
            entries: 0,
        })
    }

    /// Does a frame's work in the state with this number, from 1 to 4.
    pub fn step(&mut self, number: u8) {
        self.rng ^= self.rng << 13;
        self.rng ^= self.rng >> 17;
        self.rng ^= self.rng << 5;
        self.score += u64::from(number);
    }

    /// Whether to go to the next state, after a `step`.
    pub fn moves_on<const BUSY: bool>(&self) -> bool {
        // Xorshift never reaches zero, so a quiet frame pays for a test that always fails.
        if BUSY { self.rng.is_multiple_of(10) } else { self.rng == 0 }
    }

    pub fn enter(&mut self) {
        self.entries += 1;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Work)]
enum Ring {
    First,
    Second,
    Third,
    Fourth,
}

/// A type for each state, so that the virtual calls have four targets, as in a game.
struct Stage<const NUMBER: u8, const BUSY: bool> {
    next: Ring,
}

impl<const NUMBER: u8, const BUSY: bool> FsmState<Ring> for Stage<NUMBER, BUSY> {
    fn on_enter(&mut self, work: &mut Work, _: &mut FsmControl<Ring>) {
        work.enter();
    }

    fn on_update(&mut self, work: &mut Work, fsm: &mut FsmControl<Ring>) {
        work.step(NUMBER);
        if work.moves_on::<BUSY>() {
            fsm.set_current_state(self.next);
        }
    }
}

#[derive(Component)]
struct Machine(FsmManager<Ring>);

impl Machine {
    fn started<const BUSY: bool>(work: &mut Work) -> Result<Self, FsmError<Ring>> {
        let mut fsm = FsmManager::<Ring>::new();
        fsm.add_state(Ring::First, Stage::<1, BUSY> { next: Ring::Second })?;
        fsm.add_state(Ring::Second, Stage::<2, BUSY> { next: Ring::Third })?;
        fsm.add_state(Ring::Third, Stage::<3, BUSY> { next: Ring::Fourth })?;
        fsm.add_state(Ring::Fourth, Stage::<4, BUSY> { next: Ring::First })?;
        fsm.set_current_state(work, Ring::First)?;
        Ok(Self(fsm))
    }
}

fn drive(mut machines: Query<(&mut Machine, &mut Work)>) -> Result {
    // A game's `dt` is not a constant.
    let dt = black_box(TICK);
    for (mut machine, mut work) in &mut machines {
        machine.0.update(&mut work, dt)?;
    }
    Ok(())
}

fn baseline<const BUSY: bool>() -> App {
    let mut app = App::new();
    app.add_systems(Update, drive);
    for mut work in Work::crowd() {
        let machine = Machine::started::<BUSY>(&mut work).expect("the ring is a valid chart");
        app.world_mut().spawn((machine, work));
    }
    app
}

/// Times one way to use a peer beside the baseline, and prints a row for each kind of frame.
///
/// The peer's apps must come with every entity in the first state, and that entry counted.
pub fn compare(name: &str, busy: fn() -> App, quiet: fn() -> App) {
    println!("{name}");
    race("busy", busy(), baseline::<true>());
    race("quiet", quiet(), baseline::<false>());
}

fn race(setting: &str, mut peer: App, mut ours: App) {
    run(&mut peer, WARM_UP_FRAMES);
    run(&mut ours, WARM_UP_FRAMES);

    // Taking turns gives both the same share of the machine's good moments.
    let (mut peer_best, mut our_best) = (Duration::MAX, Duration::MAX);
    for _ in 0..SAMPLES {
        peer_best = peer_best.min(run(&mut peer, FRAMES_PER_SAMPLE));
        our_best = our_best.min(run(&mut ours, FRAMES_PER_SAMPLE));
    }

    let (peer_work, our_work) = (outcome(&mut peer), outcome(&mut ours));
    let entries = total_entries(&our_work);
    assert_eq!(total_entries(&peer_work), entries, "the totals of entries differ");
    assert!(peer_work == our_work, "some entity did different work");

    let [peer_us, our_us] =
        [peer_best, our_best].map(|best| best.as_secs_f64() * 1e6 / f64::from(FRAMES_PER_SAMPLE));
    let ratio = peer_us / our_us;
    println!(
        "  {setting:5}  peer {peer_us:7.1} µs a frame   fsm-core {our_us:6.1} µs   \
         ratio {ratio:5.1}   {entries} entries in both"
    );
}

fn run(app: &mut App, frames: u32) -> Duration {
    let start = Instant::now();
    for _ in 0..frames {
        app.update();
    }
    start.elapsed()
}

/// Sorted, because a peer that moves entities between tables changes their order.
fn outcome(app: &mut App) -> Vec<Work> {
    let world = app.world_mut();
    let mut all: Vec<Work> = world.query::<&Work>().iter(world).copied().collect();
    all.sort_unstable();
    all
}

fn total_entries(all: &[Work]) -> u64 {
    all.iter().map(|work| u64::from(work.entries)).sum()
}
