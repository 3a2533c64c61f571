//! Folders as they are on a real disk: with links, pipes, and names in other capitals.

use std::path::{Path, PathBuf};
use std::{fs, io};

use fsm_brain::{Brain, Files, Folder, Library};

use crate::library::{folder, names};
use crate::roster::{file, registry};

fn saying(word: &str) -> String {
    file("", &[&format!("name = 'a', update.log = '{word}'")])
}

/// Reads as Windows and macOS do.
struct AnyCapitals(Folder);

impl Files for AnyCapitals {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.read(Path::new(&path.to_string_lossy().to_lowercase()))
    }

    fn list(&self) -> io::Result<Vec<PathBuf>> {
        self.0.list()
    }

    fn folder(&self) -> Option<&Folder> {
        Some(&self.0)
    }
}

#[test]
fn a_path_in_other_capitals_is_refused_on_every_system() {
    for path in ["parts/Grunt", "Parts/grunt", "parts/grunt.TOML"] {
        let kin = format!("version = 3\nextends = '{path}'");
        let folder = folder(&[("kin.toml", &kin), ("parts/grunt.toml", &saying("hi"))]);
        let files = Folder::new(folder.path());
        let errors = [
            Brain::from_files(&registry(), &files, "kin.toml"),
            Brain::from_files(&registry(), &AnyCapitals(files.clone()), "kin.toml"),
        ];
        for error in errors.map(Result::unwrap_err) {
            let spelt = Path::new("parts").join("grunt.toml");
            assert_eq!(
                error.problems()[0].message(),
                format!("capitals matter: the file is `{}`", spelt.display())
            );
        }
    }
}

#[test]
fn one_brain_of_a_folder_can_have_its_base_above_it() {
    let wolf = "version = 3\nextends = '../grunt'";
    let folder =
        folder(&[("grunt.toml", &saying("hi")), ("forest/wolf.toml", wolf), ("bad.toml", "?")]);
    assert!(
        Library::load(registry(), folder.path().join("forest/wolf.toml"))
            .unwrap_err()
            .leaves_folder()
    );
    assert!(!Library::load(registry(), folder.path()).unwrap_err().leaves_folder());
    let files = Folder::new(folder.path()).with_only("forest/wolf.toml");
    assert_eq!(names(&Library::from_files(registry(), files).unwrap()), ["forest/wolf"]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::symlink;

    use super::*;
    use crate::library::wait_for;

    #[test]
    fn a_link_out_of_the_folder_is_followed_but_only_a_brain_is_quoted() {
        let broken = saying("hi").replace("log", "lgo");
        let secrets =
            ["password: hunter2", "version = \"1.0\"\nhunter2 = 1", "version = 1\nhunter2 = 1"];
        for (text, is_quoted) in secrets.map(|it| (it, false)).into_iter().chain([(&*broken, true)])
        {
            let (outside, kin) = (folder(&[("other", text)]), "version = 3\nextends = 'link'");
            let inside = folder(&[("kin.toml", kin)]);
            symlink(outside.path().join("other"), inside.path().join("link.toml")).unwrap();
            let error = Library::load(registry(), inside.path()).unwrap_err().to_string();
            assert_eq!(error.contains("to a file that is no brain"), !is_quoted, "{error}");
            assert_eq!(error.contains("hunter2") || error.contains("lgo"), is_quoted, "{error}");
        }
    }

    #[test]
    fn a_named_pipe_is_passed_over_and_refused_as_a_base() {
        let folder = folder(&[("guard.toml", &saying("hi"))]);
        let made =
            std::process::Command::new("mkfifo").arg(folder.path().join("pipe.toml")).status();
        assert!(made.unwrap().success());
        assert_eq!(names(&Library::load(registry(), folder.path()).unwrap()), ["guard"]);
        fs::write(folder.path().join("kin.toml"), "version = 3\nextends = 'pipe'").unwrap();
        let error = Library::load(registry(), folder.path()).unwrap_err();
        assert!(
            error.problems()[0].message().ends_with("pipe.toml: it is not an ordinary file"),
            "{error}"
        );
    }

    #[test]
    fn of_a_linked_folder_only_what_holds_a_base_is_watched() {
        let outside = folder(&[("base.toml", &saying("hi")), ("unused/other.toml", "")]);
        let inside = folder(&[("real/guard.toml", "version = 3\nextends = 'shared/base'")]);
        symlink(outside.path(), inside.path().join("real/shared")).unwrap();
        symlink(inside.path().join("real"), inside.path().join("brains")).unwrap();
        let files = Folder::new(inside.path().join("brains")).with_subfolders();
        let mut library = Library::from_files(registry(), files).unwrap();
        library.watch().unwrap();
        #[cfg(target_os = "linux")]
        assert_eq!([outside.path(), &outside.path().join("unused")].map(is_watched), [true, false]);
        fs::write(outside.path().join("base.toml"), saying("ho")).unwrap();
        wait_for(&mut library, "loaded `guard`");
        fs::create_dir(inside.path().join("real/forest")).unwrap();
        fs::write(inside.path().join("real/forest/wolf.toml"), saying("grr")).unwrap();
        wait_for(&mut library, "loaded `forest/wolf`");
    }

    /// The kernel lists each watch of this process with its inode.
    #[cfg(target_os = "linux")]
    fn is_watched(path: &Path) -> bool {
        let inode = format!(
            " ino:{:x} ",
            std::os::unix::fs::MetadataExt::ino(&fs::metadata(path).unwrap())
        );
        let all = fs::read_dir("/proc/self/fdinfo").unwrap();
        all.flatten().any(|it| fs::read_to_string(it.path()).is_ok_and(|it| it.contains(&inode)))
    }
}
