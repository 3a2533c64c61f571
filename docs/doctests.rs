//! Compiles and runs the code blocks of the pages in this folder.

macro_rules! pages {
    ($($name:ident: $file:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!($file)]
        mod $name {}
    )*};
}

pages! {
    brains: "brains.md",
    brains_in_code: "brains-in-code.md",
    debugging: "debugging.md",
    guide: "guide.md",
    inspector: "inspector.md",
    readme: "../README.md",
    rules: "rules.md",
    saving: "saving.md",
    testing: "testing.md",
}
