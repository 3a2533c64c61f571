//! Brains as assets, in a real folder under Bevy's own watcher.

use std::fs;
use std::time::Duration;

use bevy_asset::prelude::*;
use bevy_ecs::entity::MapEntities;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_time::prelude::*;
use fsm_bevy::prelude::*;
use fsm_brain::{BrainStates, BrainTypes, Registry};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::game::{Clip, Game, Hitbox, Journal, logged};
use crate::inspecting::{kept, trace};

pub struct Bat;

#[derive(Clone, Debug, Serialize, Deserialize, MapEntities)]
pub struct Squeak;

#[derive(Clone, Default, Serialize, Deserialize, MapEntities)]
struct Remembered(#[entities] Option<Entity>);

impl BrainTypes for Bat {
    type Context<'a> = Ctx<'a, (), ResMut<'static, Journal>>;
    type Message = Squeak;
}

pub const HOST: &str = "version = 2
state = [{ name = 'roost', transitions = { on = 'noise', to = 'hunt' } }, { name = 'hunt', include = '../parts/hunt' }]";

pub fn part(state: &str, word: &str) -> String {
    format!(
        "version = 2\npart = true\nstate = {{ name = '{state}', enter.say = '+{word}', exit.say = '-{word}' }}"
    )
}

type Plugin = FsmPlugin<BrainKey<Bat>, BrainStates<Bat>>;

pub struct Cave {
    pub game: Game,
    folder: TempDir,
    inspector: Inspector,
}

impl Cave {
    /// Game time stands still, so that waiting for files changes nothing else.
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::with(files, |plugin| plugin)
    }

    pub fn with(files: &[(&str, &str)], options: fn(Plugin) -> Plugin) -> Self {
        let (folder, mut registry) = (TempDir::new().unwrap(), Registry::<Bat>::new());
        registry
            .action_with("say", |word: &String, ctx, _| ctx.world.0.push(word.clone()))
            .action_with_memory("reflect", |(): &(), known: &mut Remembered, ctx, _| {
                let before = known.0.replace(ctx.entity);
                ctx.world.0.push(format!("{:?}", before.map(|it| it == ctx.entity)));
            })
            .save_mapped_memory::<Remembered>()
            .message("noise", |_| true);
        for name in ["cave", "forest", "parts"] {
            fs::create_dir(folder.path().join(name)).unwrap();
        }
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let file_path = folder.path().to_str().unwrap().into();
        let assets = AssetPlugin {
            file_path,
            watch_for_changes_override: Some(true),
            ..AssetPlugin::default()
        };
        let brains =
            BrainPlugin::new(registry).marker("hunt/dive", Clip("dive")).child("hunt/dive", Hitbox);
        let inspector = Inspector::new();
        let mut game = Game::new((
            assets,
            options(brains),
            InspectorPlugin::new(inspector.clone()).brains::<Bat>(),
        ));
        game.pause();
        Self { game, folder, inspector }
    }

    pub fn with_a_diving_bat() -> Self {
        Self::new(&[("cave/bat.toml", HOST), ("parts/hunt.toml", &part("dive", "dive"))])
    }

    pub fn brain(&mut self, path: &'static str) -> BrainOf<Bat> {
        BrainOf(self.game.world().resource::<AssetServer>().load(path))
    }

    pub fn bat(&mut self, path: &'static str) -> Entity {
        let brain = self.brain(path);
        self.game.spawn(brain)
    }

    pub fn write(&mut self, name: &str, text: &str) -> &mut Self {
        fs::write(self.folder.path().join(name), text).unwrap();
        self
    }

    pub fn machine(&self, bat: Entity) -> &BrainMachine<Bat> {
        self.game.0.world().get(bat).unwrap()
    }

    /// Waits for as long as the operating system takes.
    #[track_caller]
    pub fn until(&mut self, is_done: impl Fn(&Self) -> bool) -> &mut Game {
        for _ in 0..6000 {
            self.game.frames(1);
            if is_done(self) {
                return &mut self.game;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("it never happened");
    }

    #[track_caller]
    pub fn until_in(&mut self, bat: Entity, state: &str) -> &mut Game {
        self.until(|cave| {
            cave.machine(bat)
                .current_state()
                .is_some_and(|it| cave.machine(bat).chart().name(it) == state)
        })
    }
}

#[test]
fn a_brain_starts_once_it_has_loaded_and_gets_what_it_was_sent_meanwhile() {
    let mut cave = Cave::with_a_diving_bat();
    let bat = cave.bat("cave/bat.toml");
    cave.game.send(bat, Squeak);
    assert!(!cave.machine(bat).is_running());
    let file = cave.brain("cave/bat.toml").0;
    cave.until(|cave| cave.game.0.world().resource::<Assets<BrainAsset<Bat>>>().contains(&file))
        .noted("+dive")
        .shows(bat, Some("dive"), 1);
    let second = cave.bat("cave/bat.toml");
    assert!(cave.machine(second).is_running());
    cave.game.world().entity_mut(bat).remove::<BrainOf<Bat>>();
    cave.game.noted("-dive").shows(bat, None, 0);
}

#[test]
fn files_of_one_name_in_two_folders_are_two_brains() {
    let mut cave = Cave::new(&[
        ("cave/bat.toml", HOST),
        ("forest/bat.toml", HOST),
        ("parts/hunt.toml", &part("dive", "dive")),
    ]);
    let bats = ["cave/bat.toml", "forest/bat.toml"].map(|path| cave.bat(path));
    cave.until(|cave| bats.iter().all(|&bat| cave.machine(bat).is_running()));
    assert_ne!(cave.machine(bats[0]).current_state(), cave.machine(bats[1]).current_state());

    let other = cave.brain("forest/bat.toml");
    cave.game.world().entity_mut(bats[0]).insert(other);
    assert_eq!(cave.machine(bats[0]).current_state(), cave.machine(bats[1]).current_state());
}

#[test]
fn saving_a_part_reloads_running_enemies_and_a_mistake_leaves_the_last_good_brain() {
    let mut cave = Cave::with_a_diving_bat();
    let [bat, sleeper] = [(); 2].map(|()| cave.bat("cave/bat.toml"));
    cave.game.send(bat, Squeak).send(sleeper, Squeak);
    cave.until_in(bat, "hunt/dive")
        .noted("+dive +dive")
        .world()
        .entity_mut(sleeper)
        .insert(Disabled);

    cave.write("parts/hunt.toml", &part("dive", "dive").replace("enter.say", "enter.sya"))
        .until(|_| !logged("`sya`").is_empty());
    assert!(logged("`sya`")[0].contains("--> parts/hunt.toml:3:32"), "{:?}", logged("`sya`"));
    let late = cave.bat("cave/bat.toml");
    cave.until_in(late, "roost").noted("").world().despawn(late);

    cave.write(
        "parts/hunt.toml",
        &part("glide", "glide").replace("state =", "initial = 'glide'\nstate ="),
    );
    cave.until_in(bat, "hunt/glide")
        .noted("-dive +glide")
        .shows(bat, None, 1)
        .world()
        .entity_mut(sleeper)
        .remove::<Disabled>();
    cave.until_in(sleeper, "hunt/glide").noted("-dive +glide").shows(sleeper, None, 0);
}

#[test]
fn a_part_that_was_missing_at_first_is_found_when_it_is_written() {
    let mut cave = Cave::new(&[("forest/owl.toml", HOST)]);
    let (owl, brain) = (cave.bat("forest/owl.toml"), cave.brain("forest/owl.toml"));
    cave.until(|cave| {
        cave.game
            .0
            .world()
            .resource::<Assets<BrainAsset<Bat>>>()
            .get(&brain.0)
            .is_some_and(|it| it.error().is_some())
    })
    .frames(30);
    cave.write("parts/hunt.toml", &part("dive", "dive")).until_in(owl, "roost");
    assert_eq!(logged("forest/owl.toml has a mistake, so its machines wait").len(), 1);
}

#[test]
fn a_save_waits_for_its_brain_and_runs_no_action() {
    let mut before = Cave::with_a_diving_bat();
    let bat = before.bat("cave/bat.toml");
    before.game.send(bat, Squeak);
    before.until_in(bat, "hunt/dive");
    let save = serde_json::to_string(&before.machine(bat).save()).unwrap();

    let mut cave = Cave::with_a_diving_bat();
    let brain = cave.brain("cave/bat.toml");
    let bat = cave
        .game
        .spawn((BrainMachine::<Bat>::from_save(serde_json::from_str(&save).unwrap()), brain));
    assert_eq!(serde_json::to_string(&cave.machine(bat).save()).unwrap(), save);
    let loaded = cave.bat("cave/bat.toml");
    let mut machine = cave.game.world().get_mut::<BrainMachine<Bat>>(loaded).unwrap();
    assert_eq!(machine.load(&serde_json::from_str(&save).unwrap()), Ok(Vec::new()));
    cave.until_in(bat, "hunt/dive").noted("").shows(bat, Some("dive"), 2);
    cave.game.shows(loaded, Some("dive"), 2);
}

#[test]
fn a_save_with_no_brain_says_so_and_waits_for_one_but_an_agent_that_has_its_own_starts() {
    let mut cave = Cave::with_a_diving_bat();
    let old = cave.bat("cave/bat.toml");
    cave.game.send(old, Squeak);
    cave.until_in(old, "hunt/dive").noted("+dive");
    let (save, brain) = (cave.machine(old).save(), cave.machine(old).states().brain().clone());
    let bat = cave.game.spawn((BrainMachine::<Bat>::from_save(save), Name::new("Bruce")));
    let own = cave.game.spawn((BrainMachine::<Bat>::new(brain.agent()), Name::new("Bruce")));
    cave.game.frames(3);
    assert!(cave.machine(own).is_running());
    assert_eq!(
        logged("Bruce"),
        [format!("the machine of `Bruce` ({bat}) waits, since it needs a `BrainOf<Bat>`")]
    );

    let brain = cave.brain("cave/bat.toml");
    cave.game.world().entity_mut(bat).insert(brain);
    cave.until_in(bat, "hunt/dive").noted("").shows(bat, Some("dive"), 2);
}

#[test]
fn the_inspector_shows_a_mistake_in_a_part_until_it_is_mended() {
    let said = |cave: &Cave| {
        let trace = trace(&cave.inspector);
        let reports = trace["reports"].as_array().unwrap().iter();
        let line =
            |it: &serde_json::Value| format!("{} {} {}", it["level"], it["source"], it["runs_on"]);
        reports.map(line).collect::<Vec<_>>().join(", ").replace('"', "")
    };
    let mut cave = Cave::with_a_diving_bat();
    cave.bat("cave/bat.toml");
    cave.until(|it| said(it) == "loaded null false");
    cave.write("parts/hunt.toml", &part("dive", "dive").replace("enter.say", "enter.shout"));
    cave.until(|it| said(it) == "mistake parts/hunt.toml:3 true");
    cave.write("parts/hunt.toml", &part("dive", "swoop"));
    cave.until(|it| said(it) == "loaded null false");
}

#[test]
fn the_inspector_sees_a_brain_once_it_has_loaded() {
    let mut cave = Cave::with_a_diving_bat();
    let bat = cave.bat("cave/bat.toml");
    cave.until(|cave| cave.machine(bat).is_running());
    assert_eq!(
        kept(&cave.inspector, ["/name", "/steps/0/events/0/text"]),
        [&bat.to_string(), "(start) -> roost"]
    );
}

#[test]
fn one_that_is_saved_while_its_brain_loads_starts_after_the_load() {
    let mut cave = Cave::with_a_diving_bat();
    let old = cave.bat("cave/bat.toml");
    let save = cave.machine(old).save();
    cave.game.world().despawn(old);
    let brain = cave.brain("cave/bat.toml");
    let new = cave.game.spawn((brain, BrainMachine::<Bat>::from_save(save)));
    cave.until_in(new, "roost");
}

#[test]
fn a_call_reaches_a_brain_and_one_that_names_other_states_is_an_error() {
    let mut cave = Cave::with_a_diving_bat();
    let bat = cave.bat("cave/bat.toml");
    cave.until_in(bat, "roost")
        .command(|it| it.call(bat, |fsm: &mut Manager<BrainKey<Bat>>, ctx| fsm.stop(ctx)))
        .command(|it| {
            it.call(bat, |fsm: &mut BrainManager<Bat>, ctx| fsm.send(ctx, Squeak).map(drop));
        })
        .noted("+dive");
    assert_eq!(logged("which no plugin drives: name its states").len(), 1);
}

#[test]
fn a_machine_that_waits_for_its_brain_or_has_stopped_reports_no_error() {
    let mut cave = Cave::with_a_diving_bat();
    cave.game.world().resource_mut::<Time<Virtual>>().unpause();
    let brain = cave.brain("cave/bat.toml");
    let bat = cave.game.spawn((brain, Name::new("idler")));
    cave.game.send(bat, Squeak);
    cave.until_in(bat, "hunt/dive").command(|it| it.call(bat, BrainManager::<Bat>::stop));

    cave.write("parts/hunt.toml", &part("swoop", "swoop"));
    let game = cave.until(|cave| cave.machine(bat).chart().find("hunt/swoop").is_some());
    game.send(bat, Squeak).frames(3).noted("+dive -dive");
    assert_eq!(logged("the machine of `idler`"), [""; 0]);
}
