//! Several videos as one recording, as a camera cuts a long one into chapters.

use std::fs;
use std::path::{self, Path, PathBuf};

use super::decoder::recording_times;
use super::error::CaptureFault;
use super::listing::is_video;
use super::order::{gopro_chapter, in_order};
use super::quiet::silence_libraries;
use super::timestamps::next_stamp;
use super::video::{Medium, Video};
use super::{Address, CaptureError, Frame};

/// Seconds by which a chapter's start may miss the end of the one before. Files give whole seconds.
const MAX_CHAPTER_GAP: f64 = 2.0;

pub(super) struct Chapters {
    /// Each file with its size in bytes.
    files: Vec<(PathBuf, u64)>,
    /// The index of the file that is being read.
    current: usize,
    video: Video,
    /// The stamp at which that file begins.
    offset: f64,
    /// The stamp of the last frame.
    last: f64,
}

impl Chapters {
    /// The videos of a folder, and their first frame.
    pub fn new(paths: Vec<PathBuf>) -> Result<(Self, Frame), CaptureFault> {
        let paths = in_order(paths, |path| Some(recording_times(path)?.0));
        let size = |path: &Path| fs::metadata(path).map_or(0, |file| file.len());
        let files = Vec::from_iter(paths.iter().map(|path| (path.clone(), size(path))));
        // Damage is reported only once there is a good video, so that a failure stays one line.
        let mut damaged = Vec::new();
        let opened = first_good(&files, 0, |error| damaged.push(error));
        let (current, video, first) = opened.ok_or(CaptureFault::OnlyDamagedVideos)?;
        damaged.into_iter().for_each(CaptureError::warn_skipped);
        let chapters = Self {
            files,
            current,
            video,
            offset: 0.0,
            last: first.at,
        };
        Ok((chapters, first))
    }

    pub fn next(&mut self) -> Option<Frame> {
        let mut frame = self.video.next().or_else(|| self.open_next())?;
        frame.at = next_stamp(Some(self.last), self.offset + frame.at);
        self.last = frame.at;
        Some(frame)
    }

    fn open_next(&mut self) -> Option<Frame> {
        let (ended, _) = self.files.get(self.current)?;
        self.video.warn_of_losses(&Address::new(ended).to_string());
        self.offset += self.video.seconds_read();
        let next = first_good(&self.files, self.current + 1, CaptureError::warn_skipped);
        self.current = self.files.len();
        let first;
        (self.current, self.video, first) = next?;
        Some(first)
    }

    /// The part that has been read, by the sizes of the files.
    pub fn progress(&self) -> f32 {
        let part = |index: usize| match index.cmp(&self.current) {
            std::cmp::Ordering::Less => 1.0,
            std::cmp::Ordering::Equal => self.video.progress().unwrap_or(0.0),
            std::cmp::Ordering::Greater => 0.0,
        };
        let sizes = || self.files.iter().map(|(_, bytes)| *bytes as f32);
        let read: f32 = sizes().enumerate().map(|(i, size)| part(i) * size).sum();
        read / sizes().sum::<f32>().max(1.0)
    }
}

/// The first file from this index on that gives a frame, with its index.
fn first_good(
    files: &[(PathBuf, u64)],
    from: usize,
    mut on_damage: impl FnMut(CaptureError),
) -> Option<(usize, Video, Frame)> {
    for (index, (path, _)) in files.iter().enumerate().skip(from) {
        match Medium::file(path).and_then(Video::open) {
            Ok((video, first)) => return Some((index, video, first)),
            Err(fault) => on_damage(fault.of(Address::new(path))),
        }
    }
    None
}

/// What to tell a person who has given two chapters of one recording as the sources of two boards.
pub fn chapter_advice(sources: &[Address]) -> Option<String> {
    let videos = sources.iter().filter_map(Address::path);
    let videos = Vec::from_iter(videos.filter(|path| is_video(path) && path.is_file()));
    if videos.len() < 2 {
        return None;
    }
    silence_libraries();
    let times = Vec::from_iter(videos.iter().map(|path| recording_times(path)));
    let folder = |index: usize| Some(path::absolute(videos[index]).ok()?.parent()?.to_owned());
    let follows = |a: usize, b: usize| match [a, b].map(|index| gopro_chapter(videos[index])) {
        [Some(a), Some(b)] => a.0 == b.0 && a.1 < b.1,
        _ => times[a]
            .zip(times[b])
            .is_some_and(|((start, length), (next, _))| {
                next > start
                    && (next.duration_since(start).as_secs_f64() - length).abs() <= MAX_CHAPTER_GAP
            }),
    };
    let mut pairs = (0..videos.len()).flat_map(|a| (0..videos.len()).map(move |b| (a, b)));
    let (a, b) = pairs.find(|&(a, b)| follows(a, b) && folder(a) == folder(b))?;
    let parent = videos[a].parent().filter(|path| *path != "");
    Some(format!(
        "{} and {} look like chapters of one recording, but each source is a board of its own; \
         to read them as one, give their folder: {}",
        videos[a].display(),
        videos[b].display(),
        parent.unwrap_or(Path::new(".")).display()
    ))
}
