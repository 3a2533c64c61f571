//! The modules of each larger crate import each other in the order that `docs/architecture.md` lists them.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The modules in the table under "Inside" and the name of a crate, in order.
fn documented_order(name: &str) -> Vec<String> {
    let page = fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let section = page.split("\n## ").find(|it| it.starts_with(&format!("Inside {name}"))).unwrap();
    let table =
        section.lines().skip_while(|it| !it.starts_with('|')).take_while(|it| it.starts_with('|'));
    let cells = table.filter_map(|line| line.strip_prefix("| `")?.split("` |").next());
    cells.flat_map(|cell| cell.split("`, `")).map(String::from).collect()
}

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

fn imports_against_order(name: &str) -> Vec<String> {
    let (order, source) = (documented_order(name), Path::new(ROOT).join(name).join("src"));
    let position = |name: &str| {
        order.iter().position(|it| it == name).unwrap_or_else(|| panic!("`{name}` is not listed"))
    };
    let mut against_order = Vec::new();
    for file in files(&source).into_iter().filter(|file| !file.ends_with("lib.rs")) {
        let top = file.strip_prefix(&source).unwrap().iter().next().unwrap().to_str().unwrap();
        let (module, text) = (top.trim_end_matches(".rs"), fs::read_to_string(&file).unwrap());
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        for path in code.flat_map(|line| line.split("crate::").skip(1)) {
            let imported =
                path.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap();
            if position(imported) > position(module) {
                against_order.push(format!("{module} imports {imported}"));
            }
        }
    }
    against_order
}

#[test]
fn only_the_key_imports_a_later_module() {
    assert_eq!(imports_against_order("fsm-core"), ["key imports state", "key imports state_set"]);
    assert_eq!(imports_against_order("fsm-brain"), [""; 0]);
    assert_eq!(imports_against_order("fsm-bevy"), [""; 0]);
    assert_eq!(imports_against_order("fsm-inspector"), [""; 0]);
}
