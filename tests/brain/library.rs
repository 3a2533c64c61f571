//! A folder of brains, and changes to it.

use std::fs;
use std::path::Path;
use std::time::Duration;

use fsm_brain::{Adoption, Brain, Library, Reload};
use tempfile::TempDir;

use crate::game::{Play, World, brief, file, registry};

pub fn saying(word: &str) -> String {
    file(&[&format!("name = 'a', update.log = '{word}'")])
}

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

pub fn names(library: &Library<World>) -> Vec<&str> {
    library.brains().map(Brain::name).collect()
}

/// The first line of each.
pub fn told(outcomes: &[Reload<World>]) -> Vec<String> {
    outcomes.iter().map(|it| it.to_string().lines().next().unwrap().into()).collect()
}

fn refreshed<'a>(play: &'a mut Play, library: &Library<World>, expected: Adoption) -> &'a mut Play {
    assert_eq!(library.refresh(&mut play.agent, &mut play.world), Ok(expected));
    play.tick(100)
}

pub const LOADED: &str = "loaded `guard`";
pub const FAILED: &str = "not loaded, so nothing changes";

#[test]
fn a_folder_gives_its_brains_by_name() {
    let text = &*saying("hi");
    let others = [("._guard.toml", "?"), ("guard.toml~", "?"), ("notes.txt", "?")];
    let folder = folder(&[&[("guard.toml", text), ("rat.TOML", text)], &others[..]].concat());
    fs::create_dir(folder.path().join("old.toml")).unwrap();
    let library = Library::load(registry(), folder.path()).unwrap();
    assert_eq!(names(&library), ["guard", "rat"]);
    Play::start(library.get("rat").unwrap()).tick(1).logged("hi");
    let error = library.get("Guard").unwrap_err();
    assert_eq!(error.problems()[0].message(), "there is no brain `Guard`: did you mean `guard`?");
}

#[test]
fn a_folder_that_is_gone_is_told_once() {
    let folder = folder(&[("guard.toml", &saying("hi"))]);
    let mut library = Library::load(registry(), folder.path()).unwrap();
    drop(folder);
    assert_eq!(told(&library.reload()), ["not loaded, so nothing changes"]);
    assert_eq!(told(&library.reload()), [""; 0]);
    assert_eq!(names(&library), ["guard"]);
}

#[test]
fn the_mistakes_of_all_files_come_together() {
    let folder = folder(&[("a.toml", "version = 4"), ("b.toml", &saying("hi"))]);
    fs::write(folder.path().join("c.toml"), b"version = 1\n# caf\xe9").unwrap();
    let error = Library::load(registry(), folder.path()).unwrap_err();
    let found = error.problems().iter().map(|it| (it.file().to_owned(), brief(it)));
    let expected = [
        ("a.toml", "1:11 the file has format version 4, and this game reads 1 to 3"),
        ("c.toml", "2:6 this is not UTF-8 text: save the file as UTF-8"),
    ];
    let expected = expected.map(|(file, message)| (folder.path().join(file), message.into()));
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn an_error_names_each_brain_that_it_has_stopped() {
    let heir = "version = 2\nextends = 'base'";
    let base = "version = 2\nstate = [{ name = 'a', update = 'wlak' }]";
    let files =
        [("base.toml", base), ("heir.toml", heir), ("other.toml", "version = 2\nstate = 1")];
    let folder = folder(&files);
    let (_, outcomes) = Library::open(registry(), fsm_brain::Folder::new(folder.path()));
    let stopped = |outcome: &Reload<World>| match outcome {
        Reload::Failed(error) => error.brains().join(" "),
        _ => panic!("{outcome}"),
    };
    assert_eq!(outcomes.iter().map(stopped).collect::<Vec<_>>(), ["base heir", "other"]);
    let alone = Brain::load(&registry(), folder.path().join("heir.toml")).unwrap_err();
    assert_eq!(alone.brains(), ["heir"]);
}

#[test]
fn a_missing_path_is_an_error() {
    let path = folder(&[]).path().join("brains");
    let errors = [Library::load(registry(), &path).err(), Brain::load(&registry(), &path).err()];
    for error in errors.map(Option::unwrap) {
        assert_eq!((error.problems()[0].file(), error.problems()[0].line()), (&*path, None));
        assert!(error.to_string().starts_with("error: cannot read it: "), "{error}");
    }
}

#[test]
fn a_reload_tells_each_change_once_and_a_bad_file_leaves_the_old_brain() {
    let folder = folder(&[("guard.toml", &saying("one"))]);
    let path = folder.path().join("guard.toml");
    let mut library = Library::load(registry(), folder.path()).unwrap();
    let mut play = Play::start(library.get("guard").unwrap());

    for text in [Some("version = "), Some(""), None] {
        text.map_or_else(|| fs::remove_file(&path), |text| fs::write(&path, text)).unwrap();
        assert_eq!(told(&library.reload()), [FAILED]);
        assert_eq!(library.reload().len(), 0);
        refreshed(&mut play, &library, Adoption::Unchanged).logged("one");
    }
    fs::write(&path, saying("two")).unwrap();
    fs::write(folder.path().join("rat.toml"), saying("eek")).unwrap();
    assert_eq!(told(&library.reload()), [LOADED, "loaded `rat`"]);
    refreshed(&mut play, &library, Adoption::Continued).logged("two");
    assert_eq!(play.agent.time_in_state(), Duration::from_millis(400));
}

/// Waits for as long as the operating system takes. A save that a busy machine interrupts may be
/// seen half done first, and is then seen again.
pub fn wait_for(library: &mut Library<World>, expected: &str) {
    for _ in 0..6000 {
        if told(&library.poll()) == [expected] {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("the library never said: {expected}");
}

#[test]
fn a_watched_library_notices_each_way_of_saving() {
    let saves: [fn(&Path, String); 3] = [
        |path, text| fs::write(path, text).unwrap(),
        |path, text| {
            fs::write(path.with_extension("tmp"), text).unwrap();
            fs::rename(path.with_extension("tmp"), path).unwrap();
        },
        |path, text| {
            fs::rename(path, path.with_extension("bak")).unwrap();
            fs::write(path, text).unwrap();
        },
    ];
    for is_folder in [true, false] {
        let folder = folder(&[("guard.toml", &saying("first"))]);
        let path = folder.path().join("guard.toml");
        let watched = if is_folder { folder.path() } else { &path };
        let mut library = Library::load(registry(), watched).unwrap();
        library.watch().unwrap();
        let mut play = Play::start(library.get("guard").unwrap());
        for (save, word) in saves.into_iter().zip(["one", "two", "three"]) {
            save(&path, saying(word)[..25].into());
            wait_for(&mut library, FAILED);
            save(&path, saying(word));
            wait_for(&mut library, LOADED);
            refreshed(&mut play, &library, Adoption::Continued).logged(word);
        }
    }
}
