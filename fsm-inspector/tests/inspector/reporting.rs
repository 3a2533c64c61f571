//! What a game reports of its brain files.

use std::fs;

use fsm_brain::{Folder, Library};
use fsm_inspector::Inspector;

use crate::game::{GUARD, agent, list, registry, trace};

const PART: &str = "version = 2\npart = true\nstate = [{ name = 'swing' }]";

/// Saves each file in turn, and gives the mistakes that stand after it: the file of each, and whether its brain runs on.
fn mistakes_after(saves: &[(&str, &str)]) -> Vec<String> {
    let (folder, inspector) = (tempfile::tempdir().unwrap(), Inspector::new());
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    fs::create_dir(folder.path().join("forest")).unwrap();
    write("guard.toml", GUARD);
    write("captain.toml", "version = 2\nextends = 'guard.toml'");
    write("melee.toml", PART);
    write("knight.toml", "version = 2\nstate = [{ name = 'fight', include = 'melee.toml' }]");
    let (mut library, _) = Library::open(registry(), Folder::new(folder.path()).with_subfolders());
    let _agents: Vec<_> = library.brains().map(|it| agent(&inspector, it.name(), it)).collect();
    assert_eq!(library.brains().count(), 3);

    let save = |&(name, text): &(&str, &str)| {
        write(name, text);
        library.reload().iter().for_each(|it| inspector.report(it));
        let trace = trace(&inspector.to_html());
        let mistakes = list(&trace["reports"]).iter().filter(|it| it["level"] == "mistake");
        let short = |it: &serde_json::Value| {
            let source = it["source"].as_str().unwrap().rsplit(['/', '\\']).next().unwrap();
            format!("{} {}", source.split(':').next().unwrap(), it["runs_on"])
        };
        mistakes.map(short).collect::<Vec<_>>().join(", ")
    };
    saves.iter().map(save).collect()
}

#[test]
fn a_mistake_in_a_base_or_a_part_goes_with_a_good_save() {
    for (name, good) in [("guard.toml", GUARD), ("melee.toml", PART)] {
        for broken in [format!("{good}\n[["), good.replace("name", "nmae")] {
            let mistakes = mistakes_after(&[(name, &broken), (name, good)]);
            assert!(mistakes[0].starts_with(&format!("{name} true")), "{broken}: {mistakes:?}");
            assert_eq!(mistakes[1], "", "{broken}");
        }
    }
}

#[test]
fn a_mistake_stays_while_a_brain_of_the_same_name_in_another_folder_loads() {
    let (broken, edited) = ("version = 2\nstate = 1", format!("{GUARD}\n# edited"));
    assert_eq!(
        mistakes_after(&[
            ("forest/guard.toml", broken),
            ("guard.toml", &edited),
            ("forest/guard.toml", GUARD)
        ]),
        ["guard.toml false", "guard.toml false", ""]
    );
}
