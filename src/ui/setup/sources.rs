//! The source picker, with a preview of each camera.

use std::mem;
use std::sync::Arc;

use bevy_egui::egui::{self, Button, Key, Ui, Vec2, vec2};

use super::CameraTable;
use crate::ui::file_dialog::{Choice, choose_file, choose_folder};
use crate::ui::job::Job;
use crate::ui::phone_panel::choose_phone_ui;
use crate::ui::theme;
use crate::ui::thumbnail::{PictureTexture, no_picture_ui};
use kibitz_capture::cameras;
use kibitz_capture::{Address, CameraSettings, Capture, CaptureError, Picture};
use kibitz_ecs::feed::{FeedState, Origin};

const PREVIEW: Vec2 = vec2(204.0, 115.0);
/// A camera's first frames are dark, so the preview is this one.
const PREVIEW_FRAME: usize = 8;

/// `Ok(None)` is a source that opened and gave no frame.
type Preview = Result<Option<Arc<Picture>>, CaptureError>;

/// A source to choose.
struct SourceCard {
    name: String,
    origin: Origin,
    /// A camera's key.
    key: Option<String>,
    job: Job<Preview>,
    preview: Option<Preview>,
    thumbnail: PictureTexture,
}

#[derive(Default)]
pub(super) struct SourcesTab {
    /// As listed when the tab was opened.
    cards: Option<Vec<SourceCard>>,
    typed: String,
    /// How often the field has been cleared. Each time has a text field of its own, because a
    /// field's undo history would bring a password back.
    clearings: usize,
    was_shown: bool,
    choice: Choice,
}

impl SourcesTab {
    /// The tab with nothing typed, and the cameras still to be listed.
    pub fn cleared(&self) -> Self {
        Self {
            clearings: self.clearings + 1,
            ..Self::default()
        }
    }

    /// Call it once in every frame.
    pub fn forget_when_hidden(&mut self) {
        if !mem::take(&mut self.was_shown) && self.cards.is_some() {
            *self = self.cleared();
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, table: &CameraTable) -> Option<Origin> {
        self.was_shown = true;
        let cards = self.cards.get_or_insert_with(|| list(table));
        let mut chosen = choose_phone_ui(ui, table.feed);
        let across = (ui.available_width() / (PREVIEW.x + ui.spacing().item_spacing.x)) as usize;
        for row in cards.chunks_mut(across.max(1)) {
            ui.horizontal_top(|ui| {
                for card in row {
                    ui.vertical(|ui| chosen = card.ui(ui, table).or(chosen.take()));
                }
            });
        }
        let has_camera = cards.iter().any(|card| card.origin != Origin::Demo);
        ui.horizontal(|ui| {
            if ui.button("Look again").clicked() {
                self.cards = None;
            }
            if !has_camera {
                ui.weak("No camera was found");
            }
        });
        ui.add_space(10.0);
        let typed = self.typed_ui(ui);
        self.browse_ui(ui, table).or(typed).or(chosen)
    }

    fn browse_ui(&mut self, ui: &mut Ui, table: &CameraTable) -> Option<Origin> {
        ui.add_enabled_ui(!self.choice.is_running(), |ui| {
            ui.horizontal(|ui| {
                if ui.button("Choose a video…").clicked() {
                    self.choice = choose_file("Choose a video", table.waker);
                }
                if ui.button("Choose a folder…").clicked() {
                    self.choice = choose_folder("Choose a folder of photos", table.waker);
                }
            });
        });
        let path = self.choice.take().flatten()?;
        Some(Origin::Typed(path.to_string_lossy().into_owned()))
    }

    fn typed_ui(&mut self, ui: &mut Ui) -> Option<Origin> {
        ui.label(theme::caption("A video, a folder of photos or a stream"));
        let row = ui.horizontal(|ui| {
            let field = egui::TextEdit::singleline(&mut self.typed)
                .id(egui::Id::new(("source", self.clearings)))
                .desired_width(ui.available_width() - 80.0)
                .margin(6);
            let field = ui.add(field.hint_text("Path or rtsp://…"));
            let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            ui.add(theme::main_button("Open")).clicked() || entered
        });
        (row.inner && !self.typed.trim().is_empty()).then(|| {
            self.clearings += 1;
            Origin::Typed(mem::take(&mut self.typed))
        })
    }
}

fn list(table: &CameraTable) -> Vec<SourceCard> {
    let cameras = cameras().into_iter().map(|camera| {
        let name = format!("Camera {}: {}", camera.number, camera.name);
        (name, Origin::Typed(camera.number.to_string()))
    });
    let all = cameras.chain([("The built-in demo".to_owned(), Origin::Demo)]);
    all.map(|(name, origin)| SourceCard {
        key: match &origin {
            Origin::Typed(text) => Address::new(text).camera_key(),
            _ => None,
        },
        name,
        origin,
        job: Job::default(),
        preview: None,
        thumbnail: PictureTexture::default(),
    })
    .map(|mut card| {
        if !card.is_in_use(table) {
            let (origin, camera) = (card.origin.clone(), table.settings.camera);
            card.job = Job::start(table.waker, move || preview(&origin, camera));
        }
        card
    })
    .collect()
}

/// Opens a source, takes one picture, and closes it.
fn preview(origin: &Origin, mut camera: CameraSettings) -> Preview {
    // A small picture leaves enough USB bandwidth for the camera that is in use.
    (camera.size, camera.lock_focus, camera.lock_exposure) = ((320, 180), false, false);
    let frame = match origin {
        Origin::Typed(text) => Capture::open_with(&Address::new(text), camera)?
            .take(PREVIEW_FRAME)
            .last(),
        _ => kibitz_sim::demo().next(),
    };
    Ok(frame.map(|frame| frame.picture))
}

impl SourceCard {
    fn is_in_use(&self, table: &CameraTable) -> bool {
        let is_it = match self.origin {
            Origin::Demo => table.feed.is_demo,
            _ => self.key.is_some() && self.key.as_deref() == table.setup.camera(),
        };
        is_it && !matches!(table.feed.state, FeedState::Ended | FeedState::Failed(_))
    }

    fn ui(&mut self, ui: &mut Ui, table: &CameraTable) -> Option<Origin> {
        ui.set_width(PREVIEW.x);
        let is_in_use = self.is_in_use(table);
        let live = table
            .picture
            .filter(|_| is_in_use)
            .map(|picture| Ok(Some(picture.clone())));
        self.preview = live.or(self.job.take()).or(self.preview.take());
        match &self.preview {
            Some(Ok(Some(picture))) => drop(self.thumbnail.ui(ui, picture, PREVIEW)),
            Some(Ok(None)) => drop(no_picture_ui(ui, PREVIEW, "No picture")),
            Some(Err(why)) => {
                drop(no_picture_ui(ui, PREVIEW, "No picture").on_hover_text(why.to_string()))
            }
            None => drop(no_picture_ui(ui, PREVIEW, "Looking…")),
        }
        let button = Button::new(&self.name).selected(is_in_use).truncate();
        // A camera can be open only once.
        let button = ui.add_enabled(
            !self.job.is_running(),
            button.min_size(vec2(PREVIEW.x, 0.0)),
        );
        (button.clicked() && !is_in_use).then(|| self.origin.clone())
    }
}
