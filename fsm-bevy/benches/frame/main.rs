//! Frames, messages and spawns of 10,000 entities, beside systems and commands that are written by hand.
//!
//! It gives times, or with `--instructions` counts from callgrind.

#![allow(missing_docs, clippy::needless_pass_by_value, reason = "it is a Bevy program")]

mod ring;

use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{Schedules, SingleThreadedExecutor};
use bevy_time::{TimePlugin, TimeUpdateStrategy, prelude::*};
use fsm_bevy::prelude::*;

use self::ring::{BY_HAND, Driven, PLUGIN, Verbs, Work, fixed_update, late_update, update};

const ENTITIES: u32 = 10_000;
const SAMPLES: u32 = 100;

#[derive(Component, Clone)]
#[component(storage = "SparseSet")]
struct Marked<const STATE: u64>;

#[derive(Component, PartialEq, Eq, PartialOrd, Ord)]
struct Id(u32);

fn lean() -> FsmPlugin<Driven> {
    FsmPlugin::new().without_fixed_update().without_late_update()
}

/// A name, the row that it is compared with, and how its app is set up.
type Case = (&'static str, usize, fn(&mut App) -> &mut App);

const CASES: [Case; 8] = [
    ("by hand, update", 0, |app| app.add_systems(Update, update)),
    ("plugin, update", 0, |app| app.add_plugins(lean())),
    ("  with an observer", 0, |app| {
        app.add_plugins(lean()).add_observer(|_: On<Entered<Driven>>| {})
    }),
    ("  with ActiveStates", 0, |app| app.add_plugins(lean().active_states())),
    ("  with four markers", 0, |app| {
        let two = lean().marker(Driven::A, Marked::<1>).marker(Driven::B, Marked::<2>);
        app.add_plugins(two.marker(Driven::C, Marked::<3>).marker(Driven::D, Marked::<4>))
    }),
    ("  in the order of an id", 0, |app| app.add_plugins(lean().in_order_of::<Id>())),
    ("by hand, all three passes", 6, |app| {
        app.add_systems(Update, update)
            .add_systems(FixedUpdate, fixed_update)
            .add_systems(PostUpdate, late_update)
    }),
    ("plugin, all three passes", 6, |app| app.add_plugins(FsmPlugin::<Driven>::new())),
];

/// A name, the `limit` of each entity's work, and one round.
type Setting = (&'static str, u32, fn(&mut Game));

const SETTINGS: [Setting; 4] = [
    ("a tenth switch", u32::MAX, |game| game.app.update()),
    ("none does", 0, |game| game.app.update()),
    ("send", 0, Game::send_to_all),
    ("spawn", 0, Game::replace_all),
];

struct Game {
    app: App,
    verbs: Verbs,
    entities: Vec<Entity>,
}

impl Game {
    /// Each frame has one fixed step.
    fn new((.., set_up): Case, (_, limit, _): Setting) -> Self {
        let (mut app, frame) = (App::new(), Duration::from_millis(16));
        set_up(app.add_plugins(TimePlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(frame))
            .insert_resource(Time::<Fixed>::from_duration(frame));
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        let verbs = if app.is_plugin_added::<FsmPlugin<Driven>>() { PLUGIN } else { BY_HAND };
        let mut commands = app.world_mut().commands();
        let spawn = |number| {
            let entity = (verbs.spawn)(&mut commands, Work::new(number, limit));
            commands.entity(entity).insert(Id(number)).id()
        };
        let entities = (1..=ENTITIES).map(spawn).collect();
        app.world_mut().flush();
        app.update();
        Self { app, verbs, entities }
    }

    /// Each message makes a transition.
    fn send_to_all(&mut self) {
        let mut commands = self.app.world_mut().commands();
        self.entities.iter().for_each(|&entity| (self.verbs.send)(&mut commands, entity));
        self.app.world_mut().flush();
    }

    /// A whole life: a spawn, a frame and a despawn.
    fn replace_all(&mut self) {
        let mut commands = self.app.world_mut().commands();
        for (number, entity) in (1..).zip(&mut self.entities) {
            (self.verbs.despawn)(&mut commands, *entity);
            *entity = (self.verbs.spawn)(&mut commands, Work::new(number, 0));
        }
        self.app.world_mut().flush();
        self.app.update();
    }

    fn checksum(&mut self) -> u64 {
        let world = self.app.world_mut();
        world.query::<&Work>().iter(world).map(Work::checksum).sum()
    }
}

/// A cost for each entity, and a checksum.
type Column = [(f64, u64); CASES.len()];

/// The nanoseconds of the fastest round. The cases take turns.
fn times(number: usize) -> Column {
    let setting @ (.., round) = SETTINGS[number];
    let mut games = CASES.map(|case| (Game::new(case, setting), f64::INFINITY));
    for _ in 0..SAMPLES {
        for (game, best) in &mut games {
            round(game);
            let start = Instant::now();
            round(game);
            *best = best.min(start.elapsed().as_secs_f64() * 1e9 / f64::from(ENTITIES));
        }
    }
    games.map(|(mut game, best)| (best, game.checksum()))
}

/// The difference between runs of four and of eight rounds, which leaves out the start.
fn instructions(setting: usize) -> Column {
    let file = concat!(env!("CARGO_TARGET_TMPDIR"), "/frame.callgrind");
    let count = |case: usize, rounds: usize| -> Result<(f64, u64)> {
        let output = Command::new("valgrind")
            .args(["--tool=callgrind", "--quiet", &format!("--callgrind-out-file={file}")])
            .arg(env::current_exe()?)
            .arg("--run")
            .args([setting, case, rounds].map(|it| it.to_string()))
            .output()?;
        let profile = fs::read_to_string(file)?;
        let total = profile.lines().find_map(|line| line.strip_prefix("summary: "));
        let checksum = String::from_utf8(output.stdout)?.trim().parse()?;
        Ok((total.ok_or("there is no summary")?.parse()?, checksum))
    };
    std::array::from_fn(|case| {
        let [short, long] = [4, 8].map(|rounds| count(case, rounds).expect("valgrind runs"));
        ((long.0 - short.0) / f64::from(4 * ENTITIES), long.1)
    })
}

fn quiet_allocations(case: Case) -> u64 {
    let mut game = Game::new(case, SETTINGS[1]);
    (0..3).for_each(|_| game.app.update());
    allocation_counter::measure(|| game.app.update()).count_total
}

fn print(unit: &str, measure: fn(usize) -> Column) {
    let columns: [_; SETTINGS.len()] = std::array::from_fn(measure);
    for column in columns {
        assert!(column.iter().all(|it| it.1 == column[0].1), "the work differs: {column:?}");
    }
    let titles = SETTINGS.map(|(name, ..)| format!("{name:>18}")).concat();
    println!("{:29}{titles}  quiet allocations", format!("{unit} for each entity"));
    for (row, case @ (name, baseline, _)) in CASES.into_iter().enumerate() {
        let cell = |it: Column| format!("{:>10.1} {:>6.2}x", it[row].0, it[row].0 / it[baseline].0);
        println!("  {name:27}{}{:>19}", columns.map(cell).concat(), quiet_allocations(case));
    }
}

fn main() {
    let has = |flag| env::args().any(|it| it == flag);
    let numbers: Vec<usize> = env::args().filter_map(|it| it.parse().ok()).collect();
    if let (true, &[setting, case, rounds]) = (has("--run"), &numbers[..]) {
        let mut game = Game::new(CASES[case], SETTINGS[setting]);
        (0..rounds).for_each(|_| SETTINGS[setting].2(&mut game));
        println!("{}", game.checksum());
    } else if has("--instructions") {
        print("instructions", instructions);
    } else {
        print("ns", times);
    }
}
