//! The Fluent files of `assets/languages`.

macro_rules! files {
    ($($code:literal)*) => {
        [$(($code, files!(@of $code: "exhibition" "page" "phone" "scoresheet" "speech" "tangram"))),*]
    };
    (@of $code:literal: $($name:literal)*) => {
        concat!($(include_str!(concat!("../../../assets/languages/", $code, "/", $name, ".ftl")), "\n"),*)
    };
}

/// Each language's code and messages. English comes first.
pub const BUILT_IN: [(&str, &str); 4] = files!("en" "de" "fr" "es");
