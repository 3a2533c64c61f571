//! Brains in pools, folders, clones and scenes, and what is said of one that cannot come.

use bevy_asset::{LoadedFolder, prelude::*};
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;

use crate::brains::{Bat, Cave, HOST, Squeak, part};
use crate::game::{Clip, Game, Hitbox, Pooled, logged, logged_once};
use crate::scene;

#[test]
fn a_pooled_brain_starts_when_it_is_taken_out() {
    let mut cave = Cave::with_a_diving_bat();
    let brain = cave.brain("cave/bat.toml");
    let (pooled, awake) = (cave.game.spawn((brain, Pooled)), cave.bat("cave/bat.toml"));
    cave.until_in(awake, "roost").frames(3).send(pooled, Squeak).noted("");
    cave.game.world().entity_mut(pooled).remove::<Pooled>();
    cave.game.frames(1).noted("+dive").world().entity_mut(pooled).insert(Pooled);
    cave.game.world().despawn(pooled);
    cave.game.noted("-dive");
}

#[test]
fn a_state_that_no_brain_has_is_named_once() {
    let files = [("cave/bat.toml", HOST), ("parts/hunt.toml", &part("dive", "dive"))];
    let mut cave = Cave::with(&files, |it| it.marker("rosot", Clip("")).child("roost", Hitbox));
    let bat = cave.bat("cave/bat.toml");
    cave.until_in(bat, "roost");
    cave.bat("cave/bat.toml");
    cave.game.frames(3);
    assert_eq!(
        logged_once("`rosot`"),
        format!(
            "no loaded brain has the state `rosot`, so its marker or child never comes to {bat} or any other. \
             The brains are `cave/bat`"
        )
    );
    assert_eq!(logged("the state `roost`"), [""; 0]);
}

#[test]
fn a_handle_that_names_no_brain_says_so() {
    let mut cave = Cave::new(&[]);
    cave.game.spawn((BrainOf::<Bat>(Handle::default()), Name::new("brainless")));
    cave.game.frames(3);
    assert!(logged_once("`brainless`").contains("its `BrainOf<Bat>` names no brain"));
}

#[test]
fn a_brain_without_its_plugin_says_so_even_after_init_asset() {
    let mut game = Game::new(AssetPlugin::default());
    game.0.init_asset::<BrainAsset<Bat>>();
    let handle = game.world().resource::<AssetServer>().load("bat.toml");
    game.spawn((BrainOf::<Bat>(handle), Name::new("unplugged")));
    game.frames(3);
    assert!(logged_once("`unplugged`").contains("for a brain a `BrainPlugin`"));
}

#[test]
fn load_folder_finds_the_files_with_the_plugin_s_extension() {
    let owl = "version = 2\nextends = 'bat.brain'";
    let dive = part("dive", "dive");
    let files = [
        ("cave/bat.brain.toml", HOST),
        ("cave/owl.brain.toml", owl),
        ("forest/moth.bat.toml", HOST),
        ("parts/hunt.toml", &dive),
    ];
    for (mut cave, path, expected) in [
        (Cave::new(&files), "cave", &["cave/bat.brain", "cave/owl.brain"][..]),
        (Cave::with(&files, |it| it.extension("bat.toml")), "forest", &["forest/moth.bat"]),
    ] {
        let folder = cave.game.world().resource::<AssetServer>().load_folder(path);
        let is_loaded = |it: &Cave| {
            it.game.0.world().resource::<AssetServer>().is_loaded_with_dependencies(&folder)
        };
        let world = cave.until(is_loaded).world();
        let brains = world.resource::<Assets<BrainAsset<Bat>>>();
        let handles = &world.resource::<Assets<LoadedFolder>>().get(&folder).unwrap().handles;
        let mut names: Vec<_> = handles
            .iter()
            .map(|it| brains.get(it.id().typed()).unwrap().brain().unwrap().name())
            .collect();
        names.sort_unstable();
        assert_eq!(names, expected);
    }
}

fn diving() -> (Cave, Entity) {
    let files = [("cave/bat.toml", HOST), ("parts/hunt.toml", &part("dive", "dive"))];
    let mut cave = Cave::with(&files, FsmPlugin::reflected);
    let bat = cave.bat("cave/bat.toml");
    cave.game.send(bat, Squeak);
    cave.until_in(bat, "hunt/dive").frames(1).noted("+dive").listen::<BrainKey<Bat>>();
    (cave, bat)
}

#[test]
fn a_brain_s_clone_goes_on_from_the_same_state() {
    let (mut cave, bat) = diving();
    let copy = cave.game.world().entity_mut(bat).clone_and_spawn();
    cave.game.shows(copy, Some("dive"), 2).frames(1).noted("restored:hunt,hunt/dive");
}

#[test]
fn a_brain_comes_through_a_scene_whether_or_not_its_file_has_loaded() {
    let (mut old, bat) = diving();
    let scene = scene::write(old.game.world()).unwrap();
    for scene in [scene.clone(), scene::reversed(scene)] {
        let (mut warm, other) = diving();
        let _kept = warm.brain("cave/bat.toml");
        warm.game.world().despawn(other);
        let files = [("cave/bat.toml", HOST), ("parts/hunt.toml", &part("dive", "dive"))];
        let mut cold = Cave::with(&files, FsmPlugin::reflected);
        cold.game.listen::<BrainKey<Bat>>();
        for cave in [&mut warm, &mut cold] {
            let bat = scene::read(cave.game.forget_journal().world(), &scene)[&bat];
            cave.until_in(bat, "hunt/dive").noted("restored:hunt,hunt/dive").shows(
                bat,
                Some("dive"),
                1,
            );
        }
    }
}

#[test]
fn an_entity_in_an_action_s_memory_is_mapped() {
    let vain =
        "version = 3\nstate = { name = 'preen', transitions = { on = 'noise', do = 'reflect' } }";
    let [mut old, mut new] =
        [(); 2].map(|()| Cave::with(&[("bat.toml", vain)], FsmPlugin::reflected));
    let bat = old.bat("bat.toml");
    old.until_in(bat, "preen").send(bat, Squeak).noted("None");
    let bat = scene::read(new.game.world(), &scene::write(old.game.world()).unwrap())[&bat];
    new.until_in(bat, "preen").send(bat, Squeak).noted("Some(true)");

    // The list of entities is not taken for the memory of an action that is gone.
    let mut machine = new.game.world().get_mut::<BrainMachine<Bat>>(bat).unwrap();
    let save = machine.save();
    assert_eq!(machine.load(&save).unwrap(), []);
}
