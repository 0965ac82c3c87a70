//! The fuzzer's target for figure files.

use kibitz_ecs::settings::fuzz::{read, text};

use crate::vision::FigureFile;

pub fn figure(bytes: &[u8]) -> bool {
    let figure = read::<FigureFile>(&text(bytes)).and_then(|file| file.check("figure").ok());
    let Some(figure) = figure else {
        return false;
    };
    let again = read::<FigureFile>(&figure.to_ron());
    assert!(
        again.is_some(),
        "it does not read back: {}",
        figure.to_ron()
    );
    true
}
