//! The Fluent files of `assets/languages`.

macro_rules! files {
    ($code:literal $($more:literal)*) => {
        ($code, files!(@join $code: "chess" "exhibition" "page" "phone" "scoresheet" "speech" "tangram" $($more)*))
    };
    (@join $code:literal: $($name:literal)*) => {
        concat!($(include_str!(concat!("../../../assets/languages/", $code, "/", $name, ".ftl")), "\n"),*)
    };
}

/// Each language's code and messages. English comes first.
pub(crate) const BUILT_IN: [(&str, &str); 4] = [
    files!("en"),
    files!("de" "texts"),
    files!("fr" "texts"),
    files!("es" "texts"),
];
