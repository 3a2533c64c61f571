//! Compiles and runs the code blocks of the pages in this folder.

macro_rules! pages {
    ($($name:ident: $file:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!($file)]
        mod $name {}
    )*};
}

pages! {
    guide: "guide.md",
    readme: "../README.md",
}

#[cfg(feature = "long-tests")]
pages! {
    brains: "brains.md",
    brains_in_code: "brains-in-code.md",
    core_readme: "../fsm-core/README.md",
    debugging: "debugging.md",
    guide_agents: "guide/agents.md",
    guide_fields: "guide/fields.md",
    guide_messages: "guide/messages.md",
    guide_nesting: "guide/nesting.md",
    guide_queue: "guide/queue.md",
    guide_recipes: "guide/recipes.md",
    guide_scripts: "guide/scripts.md",
    guide_sharing: "guide/sharing.md",
    guide_stack: "guide/stack.md",
    guide_states: "guide/states.md",
    guide_time: "guide/time.md",
    guide_undo: "guide/undo.md",
    inspector: "inspector.md",
    rules: "rules.md",
    saving: "saving.md",
    testing: "testing.md",
}
