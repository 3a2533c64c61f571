//! The inspector's plugin.

use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;
use fsm_tools::Recorder;
use serde_json::Value;

use crate::game::{Game, Health, Hero, Input};

pub fn trace(inspector: &Inspector) -> Value {
    let html = inspector.to_html();
    let json = html.split_once(r#"id="trace">"#).unwrap().1.split_once("</script").unwrap().0;
    serde_json::from_str(json).unwrap()
}

/// The text at each of these paths of the first agent.
pub fn kept<const N: usize>(inspector: &Inspector, paths: [&str; N]) -> [String; N] {
    let trace = trace(inspector);
    paths.map(|path| trace["agents"][0].pointer(path).unwrap().to_string().replace('"', ""))
}

#[test]
fn a_machine_is_seen_from_its_start_to_its_despawn_beside_an_observer_of_the_game_s() {
    let inspector = Inspector::new();
    let mut game = Game::new((
        FsmPlugin::<Hero>::new(),
        InspectorPlugin::new(inspector.clone()).machines::<Hero>(),
    ));
    let hero = game.spawn((Name::new("Ada"), Machine::<Hero>::default(), Health(3)));
    game.world().get_mut::<Machine<Hero>>(hero).unwrap().set_observer(Recorder::new(1));
    game.send(hero, Input::Swing).frames(1).noted("+Ready -Ready +Attack");

    assert_eq!(
        kept(
            &inspector,
            [
                "/name",
                "/steps/0/events/0/text",
                "/steps/1/events/1/text",
                "/explanation/rules/0/text",
                "/gone"
            ]
        ),
        ["Ada", "(start) -> Ready", "Ready -> Attack", "does not hold", "false"]
    );
    let recorder = game.world().get::<Machine<Hero>>(hero).unwrap().observer::<Recorder>().unwrap();
    assert_eq!(recorder.to_string().trim(), "0.000s    enter Attack");

    game.world().despawn(hero);
    assert_eq!(kept(&inspector, ["/steps/2/active", "/gone"]), ["[]", "true"]);
}
