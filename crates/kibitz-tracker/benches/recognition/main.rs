//! Measures the piece recogniser on real photos.
//!
//! usage: cargo bench --workspace --profile dev --bench recognition -- scan|like|join [PART_OF_A_NAME...]
//! It reads `../shared/footage`.

mod joins;
mod scans;
mod sets;

fn main() -> sets::Fallible<()> {
    let arguments = std::env::args().skip(1).filter(|it| !it.starts_with('-'));
    let arguments = Vec::from_iter(arguments);
    let (job, names) = arguments.split_first().ok_or("give scan, like or join")?;
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|it| name.contains(it));
    opencv::core::set_num_threads(1)?;
    match job.as_str() {
        "scan" => scans::run(false, is_wanted),
        "like" => scans::run(true, is_wanted),
        "join" => joins::run(is_wanted),
        _ => Err("give scan, like or join".into()),
    }
}
