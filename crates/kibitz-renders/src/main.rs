//! Renders labelled crops for `scripts/train-recogniser`, with a new set and board in each scene.

mod camera;
mod knight;
mod lighting;
mod mesh;
mod random;
mod raster;
mod samples;
mod scene;
mod sensor;
mod set;
mod surface;
mod turned;

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

const USAGE: &str = "usage: kibitz-renders OUT FIRST_SEED SCENES [FOLDER_OF_STL_FILES ...]";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [out, first, scenes, folders @ ..] = &arguments[..] else {
        return Err(USAGE.into());
    };
    let models = folders.iter().map(|name| set::read_models(Path::new(name)));
    let models = models.collect::<Result<Vec<_>, _>>()?;
    // Several of these run side by side.
    opencv::core::set_num_threads(1)?;
    let mut file = BufWriter::new(File::create(out)?);
    for seed in (first.parse()?..).take(scenes.parse()?) {
        for sample in samples::samples(&models, seed)? {
            file.write_all(sample.labels.map(f32::to_le_bytes).as_flattened())?;
            file.write_all(&sample.crop)?;
        }
    }
    Ok(file.flush()?)
}
