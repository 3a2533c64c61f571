//! Bevy's derive would ask each of a game's keys for a `TypePath` of its own.

macro_rules! impl_type_path {
    ($name:ident<$($parameter:ident: $bound:path),*> $(where $($clause:tt)*)?) => {
        impl<$($parameter: $bound),*> bevy_reflect::TypePath for $name<$($parameter),*>
        $(where $($clause)*)?
        {
            fn type_path() -> &'static str {
                use bevy_reflect::utility::GenericTypePathCell;

                static PATHS: GenericTypePathCell = GenericTypePathCell::new();
                PATHS.get_or_insert::<Self, _>(|| {
                    let parameters = [$(std::any::type_name::<$parameter>()),*].join(", ");
                    let parameters = $crate::type_path::without_our_modules(&parameters);
                    format!("fsm_bevy::{}<{parameters}>", stringify!($name))
                })
            }

            fn short_type_path() -> &'static str {
                use bevy_reflect::utility::GenericTypePathCell;

                static NAMES: GenericTypePathCell = GenericTypePathCell::new();
                NAMES.get_or_insert::<Self, _>(|| {
                    bevy_utils::prelude::ShortName(Self::type_path()).to_string()
                })
            }

            fn type_ident() -> Option<&'static str> {
                Some(stringify!($name))
            }

            fn crate_name() -> Option<&'static str> {
                Some("fsm_bevy")
            }

            fn module_path() -> Option<&'static str> {
                Some("fsm_bevy")
            }
        }
    };
}

/// Scenes store these paths, so they must not change when a type of ours moves to another file.
pub(crate) fn without_our_modules(type_name: &str) -> String {
    let shortened = |path: &str| match path.split_once("::").zip(path.rsplit_once("::")) {
        Some(((own @ ("fsm_bevy" | "fsm_brain" | "fsm_core"), _), (_, name))) => {
            format!("{own}::{name}")
        }
        _ => path.to_owned(),
    };
    type_name.split_inclusive(['<', ' ']).map(shortened).collect()
}
