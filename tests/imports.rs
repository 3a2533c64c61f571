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
    // A path belongs to the longest listed module that it begins with.
    let module_of = |path: &str| {
        let is_inside = |module: &str| {
            let rest = path.strip_prefix(module);
            rest.is_some_and(|it| !it.starts_with(|it: char| it.is_alphanumeric() || it == '_'))
        };
        let listed = order.iter().enumerate().filter(|(_, module)| is_inside(module));
        listed.max_by_key(|(_, it)| it.len()).unwrap_or_else(|| panic!("`{path}` is not listed"))
    };
    let mut against_order = Vec::new();
    for file in files(&source).into_iter().filter(|file| !file.ends_with("lib.rs")) {
        let parts = file.strip_prefix(&source).unwrap().iter().map(|it| it.to_str().unwrap());
        let (position, module) = module_of(&parts.collect::<Vec<_>>().join("::"));
        let text = fs::read_to_string(&file).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        for (at, imported) in code.flat_map(|line| line.split("crate::").skip(1)).map(module_of) {
            if at > position {
                against_order.push(format!("{module} imports {imported}"));
            }
        }
    }
    against_order.sort();
    against_order.dedup();
    against_order
}

#[test]
fn modules_import_later_ones_only_where_the_page_says_so() {
    let later = [
        "chart imports run",
        "chart imports state",
        "chart imports state_set",
        "run imports save::record",
    ];
    assert_eq!(imports_against_order("fsm-core"), later);
    assert_eq!(imports_against_order("fsm-brain"), [""; 0]);
    assert_eq!(imports_against_order("fsm-bevy"), [""; 0]);
    assert_eq!(imports_against_order("fsm-inspector"), [""; 0]);
}
