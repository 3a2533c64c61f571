//! The page as one HTML file, with its style, its scripts and perhaps a trace.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;
use serde_json::{Map, json};

use crate::hub::Hub;
use crate::log::Extent;

macro_rules! modules {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const MODULES: &[(&str, &str)] = &modules![
    "banner.js",
    "bars.js",
    "boxes.js",
    "camera.js",
    "census.js",
    "columns.js",
    "controls.js",
    "diagram.js",
    "dom.js",
    "events.js",
    "game.js",
    "layout.js",
    "list.js",
    "main.js",
    "outline.js",
    "panels.js",
    "picture.js",
    "recording.js",
    "roster.js",
    "settings.js",
    "story.js",
    "trace.js",
    "why.js",
    "words.js"
];

/// The page that asks its server.
pub(crate) fn live() -> String {
    // An import map lets modules that have no files import each other.
    let as_url = |&(name, code): &(&str, &str)| {
        let url = format!("data:text/javascript;charset=utf-8;base64,{}", STANDARD.encode(code));
        (format!("page/{name}"), url.into())
    };
    let imports: Map<_, _> = MODULES.iter().map(as_url).collect();
    include_str!("../page/index.html")
        .replace("/* style */", include_str!("../page/style.css"))
        .replace("/* imports */", &to_json(&json!({ "imports": imports })))
}

/// The trace comes last, so that a file that is cut short can still say so.
pub(crate) fn saved(hub: &Hub) -> String {
    // In a script element, `</script` and `<!--` would not be text.
    let trace = to_json(&hub.whole_trace(Extent::From(0))).replace('<', "\\u003c");
    format!("{}<script type=\"application/json\" id=\"trace\">{trace}</script>\n", live())
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is text")
}
