//! Bevy's derive would ask each of a game's keys for a `TypePath` of its own.

macro_rules! impl_type_path {
    ($name:ident<$parameter:ident: $bound:path>) => {
        impl<$parameter: $bound> bevy_reflect::TypePath for $name<$parameter> {
            fn type_path() -> &'static str {
                std::any::type_name::<Self>()
            }

            fn short_type_path() -> &'static str {
                use bevy_reflect::utility::GenericTypePathCell;

                static NAMES: GenericTypePathCell = GenericTypePathCell::new();
                NAMES.get_or_insert::<Self, _>(|| {
                    bevy_utils::prelude::ShortName::of::<Self>().to_string()
                })
            }
        }
    };
}
