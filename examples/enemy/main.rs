//! Enemies whose behaviour is in a file. docs/brains.md describes the format.
//!
//! ```sh
//! cargo run --example enemy -- examples/assets/guard.toml
//! cargo run --example enemy -- examples/assets/boss.toml --watch  # edit it, or a part, meanwhile
//! cargo run --example enemy -- --try examples/assets/boss.toml    # play it by hand, in the browser
//! cargo run --example enemy -- --list                             # what a file can use
//! cargo run --example enemy -- --schema                           # the same, for an editor
//! cargo run --example enemy -- --check examples/assets            # every mistake and warning
//! ```

mod actions;
mod level;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::io::{Write, stdout};
use std::path::Path;
use std::process::ExitCode;

use fsm_brain::{Folder, Library, LoadError, Reload};
use fsm_inspector::Sandbox;

use self::actions::{Enemies, registry};
use self::level::{Level, ROUND, TICK};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let out = &mut stdout();
    let result = match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => run(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets/guard.toml"), out),
        ["--list"] => write!(out, "{}", registry()).map_err(Into::into),
        ["--schema"] => writeln!(out, "{}", registry().schema()).map_err(Into::into),
        ["--check", folder] => {
            return registry().check(&Folder::new(folder).with_subfolders()).print();
        }
        [file, "--try"] | ["--try", file] => {
            Sandbox::open(&registry(), file, 0).map(|it| it.run()).map_err(Into::into)
        }
        [file, "--watch"] | ["--watch", file] => watch(file, out),
        [file] if !file.starts_with('-') => run(file, out),
        _ => Err("usage: enemy FILE [--watch | --try] | --list | --schema | --check FOLDER".into()),
    };
    if let Err(error) = result {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// Plays one round as fast as it can.
fn run(file: &str, out: &mut impl Write) -> Result {
    let (_, mut level) = open(file)?;
    for _ in 0..ROUND {
        level.tick()?;
        print_log(&mut level, out)?;
    }
    Ok(writeln!(out, "the player took {} damage", level.scene.player.wounds)?)
}

/// Plays in real time until it is interrupted.
fn watch(file: &str, out: &mut impl Write) -> Result {
    let (mut library, mut level) = open(file)?;
    library.watch()?;
    writeln!(
        out,
        "watching {file}: save it, a base or a part to change the enemies, and press Ctrl-C to end"
    )?;
    loop {
        for outcome in library.poll() {
            writeln!(out, "{outcome}")?;
            if let Reload::Loaded(_) = outcome {
                level.refresh(&library).unwrap_or_else(|error| eprintln!("{error}"));
            }
        }
        // A file can load and still be wrong, as when states finish into each other for ever.
        level.tick().unwrap_or_else(|error| eprintln!("{error}"));
        print_log(&mut level, out)?;
        std::thread::sleep(TICK);
    }
}

fn open(file: &str) -> Result<(Library<Enemies>, Level)> {
    let library = load(Path::new(file))?;
    let [brain] = library.brains().collect::<Vec<_>>()[..] else {
        return Err(format!("{file} is a folder: name one file in it").into());
    };
    for warning in brain.warnings() {
        eprintln!("{warning}\n");
    }
    let level = Level::new(brain)?;
    Ok((library, level))
}

/// Loads a file within the nearest folder that also holds its bases and parts.
fn load(file: &Path) -> Result<Library<Enemies>> {
    let (mut loaded, whole) = (Library::load(registry(), file), std::path::absolute(file)?);
    for folder in whole.ancestors().skip(2) {
        if loaded.as_ref().is_err_and(LoadError::leaves_folder) {
            let files = Folder::new(folder).with_only(whole.strip_prefix(folder)?);
            loaded = Library::from_files(registry(), files);
        }
    }
    Ok(loaded?)
}

fn print_log(level: &mut Level, out: &mut impl Write) -> Result {
    Ok(level.scene.log.drain(..).try_for_each(|line| writeln!(out, "{line}"))?)
}
