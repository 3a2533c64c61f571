//! Libraries with bases, parts and subfolders; files from elsewhere; the check of a folder.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use fsm_brain::{Brain, Folder, Library};

use crate::game::{Play, World};
use crate::library::{FAILED, LOADED, folder, names, saying, told, wait_for};
use crate::roster::{file, registry};

const HOST: &str = "version = 2\nstate = { name = 'a', include = 'parts/deep/part' }";
const PART: &str = "parts/deep/part.toml";

fn part(word: &str) -> String {
    file("part = true", &[&format!("name = 'b', update.log = '{word}'")])
}

#[track_caller]
fn says(library: &Library<World>, name: &str, word: &str) {
    Play::start(library.get(name).unwrap()).tick(1).logged(word);
}

#[test]
fn a_change_to_a_part_reloads_its_users_and_its_mistake_is_told_once() {
    let kin = "version = 2\nextends = 'guard'";
    let folder = folder(&[
        ("guard.toml", HOST),
        ("kin.toml", kin),
        ("rat.toml", &saying("eek")),
        (PART, &part("one")),
        ("spare.toml", &part("?")),
    ]);
    for files in [Folder::new(folder.path()), Folder::new(folder.path()).with_subfolders()] {
        let (mut library, outcomes) = Library::open(registry(), files);
        assert_eq!(told(&outcomes), [LOADED, "loaded `kin`", "loaded `rat`"]);
        let path = folder.path().join(PART);
        for broken in [part("one").replace("log", "lgo"), "version = ".into()] {
            fs::write(&path, broken).unwrap();
            assert_eq!(told(&library.reload()), [FAILED]);
            assert_eq!(told(&library.reload()), [""; 0]);
        }
        fs::remove_file(&path).unwrap();
        assert_eq!(told(&library.reload()), [FAILED]);
        says(&library, "kin", "one");
        for word in ["two", "one"] {
            fs::write(&path, part(word)).unwrap();
            assert_eq!(told(&library.reload()), [LOADED, "loaded `kin`"]);
            says(&library, "kin", word);
        }
    }
}

#[test]
fn subfolders_load_by_choice_and_one_broken_file_does_not_stop_the_others() {
    let text = &*saying("hi");
    let folder = folder(&[
        ("bad.toml", "?"),
        ("cave/guard.toml", text),
        ("forest/guard.toml", text),
        (".git/x.toml", "?"),
        ("guard.toml", text),
    ]);
    let (library, outcomes) =
        Library::open(registry(), Folder::new(folder.path()).with_subfolders());
    assert_eq!(told(&outcomes), [FAILED, "loaded `cave/guard`", "loaded `forest/guard`", LOADED]);
    let [cave, forest] =
        ["cave/guard", "forest/guard"].map(|name| library.get(name).unwrap().state("a"));
    assert_ne!(cave, forest);
    assert_eq!(names(&Library::open(registry(), Folder::new(folder.path())).0), ["guard"]);
}

#[test]
fn a_single_file_finds_its_parts_in_its_own_folder_only() {
    let outside = "version = 2\nextends = '../guard'";
    let folder = folder(&[("guard.toml", HOST), (PART, &part("one")), ("cave/bat.toml", outside)]);
    says(&Library::load(registry(), folder.path().join("guard.toml")).unwrap(), "guard", "one");
    assert_eq!(Brain::load(&registry(), folder.path().join("guard.toml")).unwrap().name(), "guard");
    let refusal = |path| {
        Library::load(registry(), folder.path().join(path)).unwrap_err().problems()[0]
            .message()
            .to_owned()
    };
    assert_eq!(
        refusal("cave/bat.toml"),
        "this path leaves the folder of the brains: the game must load a folder that holds both files"
    );
    assert_eq!(refusal(PART), "this is a part: load a brain that includes or extends it");
}

#[test]
fn a_game_can_fetch_the_missing_files_and_try_again() {
    let remote = HashMap::from([
        ("kin.toml", "version = 2\nextends = 'guard'".into()),
        ("guard.toml", HOST.into()),
        (PART, part("one")),
    ]);
    let mut fetched = HashMap::<PathBuf, &String>::new();
    for expected in ["kin.toml", "guard.toml", PART] {
        let error = Brain::from_files(&registry(), &fetched, "kin.toml").unwrap_err();
        assert_eq!(error.missing_files(), [PathBuf::from(expected)]);
        fetched.insert(expected.into(), &remote[expected]);
    }
    Play::start(&Brain::from_files(&registry(), &fetched, "kin.toml").unwrap())
        .tick(1)
        .logged("one");
}

#[test]
fn files_as_windows_editors_save_them_give_the_same_brain() {
    let text = "version = 2\n[[state]]\nname = 'é'\nenter.log = '''a\nb'''\ntransitions = { when = '''seen or\nnear''', to = 'é' }\n";
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = |order: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(order).collect();
    let load =
        |bytes: Vec<u8>| Brain::from_files(&registry(), &[("a.toml", bytes)], "a.toml").unwrap();
    for bytes in [windows.clone().into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
        let brain = load(bytes);
        assert_eq!(brain.chart(), load(text.into()).chart());
        Play::start(&brain).logged("a\nb");
    }
}

#[test]
fn a_twin_is_a_mistake_that_names_both_and_replaces_nothing() {
    let folder = folder(&[("guard.toml", &saying("one"))]);
    let (mut library, twin) =
        (Library::load(registry(), folder.path()).unwrap(), folder.path().join("guard.TOML"));
    if twin.exists() {
        return; // This file system cannot hold both.
    }
    fs::write(&twin, saying("two")).unwrap();
    let outcomes = library.reload();
    assert!(
        matches!(&outcomes[..], [only] if only.to_string().contains("guard.TOML and guard.toml give a brain the same name"))
    );
    says(&library, "guard", "one");
    fs::remove_file(twin).unwrap();
    assert_eq!(told(&library.reload()), [LOADED]);
}

#[test]
#[cfg(unix)]
fn odd_names_are_shown_as_their_escapes() {
    use std::os::unix::ffi::OsStrExt;

    let path = |bytes: &[u8]| PathBuf::from(std::ffi::OsStr::from_bytes(bytes));
    let broken = saying("hi").replace("log", "\"\\u001b[2J\"");
    let files = [
        (path(b"\x1bbad.toml"), broken),
        (path(b"\x1bok.toml"), saying("hi")),
        (path(b"a\xfe.toml"), saying("hi")),
        (path(b"a\xff.toml"), saying("hi")),
    ];
    let shown: Vec<_> =
        Library::open(registry(), files).1.iter().map(ToString::to_string).collect();
    assert!(!shown.concat().contains('\x1b'));
    assert!(
        shown[0].contains("there is no action `\\u{1b}[2J`")
            && shown[0].contains("--> \\u{1b}bad.toml:3"),
        "{shown:?}"
    );
    assert_eq!(shown[1], "loaded `\\u{1b}ok`");
    assert!(
        shown[2].contains("a\\xfe.toml and a\\xff.toml give a brain the same name"),
        "{shown:?}"
    );
}

#[test]
fn watching_sees_parts_and_goes_on_after_the_folder_is_made_again() {
    for path in ["game/brains", "game/brains/guard.toml"] {
        let outer = folder(&[]);
        let brains = outer.path().join("game/brains");
        let write = |word| {
            fs::create_dir_all(brains.join("parts/deep")).unwrap();
            fs::write(brains.join(PART), part(word)).unwrap();
            fs::write(brains.join("guard.toml"), HOST).unwrap();
        };
        write("first");
        let mut library = Library::load(registry(), outer.path().join(path)).unwrap();
        library.watch().unwrap();
        for gone in ["game/brains/parts", "game/brains", "game"] {
            fs::remove_dir_all(outer.path().join(gone)).unwrap();
            wait_for(&mut library, FAILED);
            write("back");
            wait_for(&mut library, LOADED);
            fs::write(brains.join(PART), part(gone)).unwrap();
            while Play::start(library.get("guard").unwrap()).tick(1).world.log != [gone] {
                wait_for(&mut library, LOADED);
            }
        }
    }
}

#[test]
fn watching_sees_a_new_subfolder_and_a_timer_needs_no_events() {
    let folder = folder(&[("guard.toml", &saying("one"))]);
    let (mut library, _) = Library::open(registry(), Folder::new(folder.path()).with_subfolders());
    library.watch().unwrap();
    fs::create_dir(folder.path().join("cave")).unwrap();
    fs::write(folder.path().join("cave/bat.toml"), saying("eek")).unwrap();
    wait_for(&mut library, "loaded `cave/bat`");

    fs::write(folder.path().join("guard.toml"), saying("two")).unwrap();
    library.watch_every(Duration::MAX);
    assert_eq!(told(&library.poll()), [""; 0]);
    library.watch_every(Duration::ZERO);
    assert_eq!(told(&library.poll()), [LOADED]);
}

#[test]
fn a_check_tells_each_problem_once_and_looks_into_unused_parts() {
    let unused = file(
        "part = true\nanywhere.transitions = { when = 'time > 1', do = 'rest' }",
        &[
            "name = 'b', enter = ['finish', 'rset'], transitions = { after = '2f', to = 'elsewhere' }",
        ],
    );
    let files = [
        ("a.toml", HOST.into()),
        ("b.toml", HOST.into()),
        (PART, file("part = true\nvars.spare = 1", &["name = 'b'"])),
        ("unused.toml", unused),
    ];
    let findings = registry().check(&files);
    let messages: Vec<_> = findings.problems().iter().map(fsm_brain::Problem::message).collect();
    assert_eq!(
        messages,
        [
            "nothing uses `$spare`: use it, or remove it",
            "no brain uses this part",
            "there is no action `rset`: did you mean `rest`?"
        ]
    );
    assert!(
        findings.has_mistakes()
            && findings.to_string().ends_with("\n\n2 brains loaded, 1 mistake, 2 warnings")
    );
    assert!(!registry().check(&[files[0].clone(), files[2].clone()]).has_mistakes());
    assert!(registry().check(&Folder::new(folder(&[]).path())).has_mistakes());
}
