//! The system's file dialogs. Each waits for the user, so it runs as a job.

use std::path::PathBuf;

use rfd::FileDialog;

use super::job::Job;
use kibitz_ecs::feed::Waker;

/// Gives `None` if the user cancels.
pub(super) type Choice = Job<Option<PathBuf>>;

pub(super) fn choose_file(title: &'static str, waker: &Waker) -> Choice {
    Job::start(waker, move || {
        FileDialog::new().set_title(title).pick_file()
    })
}

pub(super) fn choose_folder(title: &'static str, waker: &Waker) -> Choice {
    Job::start(waker, move || {
        FileDialog::new().set_title(title).pick_folder()
    })
}

/// Call it in a job. The dialog itself asks before a file is replaced.
pub(super) fn choose_new_file(name: String) -> Option<PathBuf> {
    FileDialog::new().set_file_name(name).save_file()
}
