//! Kibitz watches a chess game through a camera, writes it down and shows it on an animated board.
//!
//! [`table::KibitzPlugins`] tracks games in any Bevy app, and [`game::Game`] is their record. With
//! the `display` feature, `scene::BoardPlugins` draws the board and `ui::WindowPlugins` is the
//! whole window. `docs/extending.md` walks through the examples.
//!
//! What these pages show is promised. The crates behind them export more, for each other's use, and
//! that may change or go in any version.

// These macros panic on a closed pipe, and pass the log by.
#![warn(clippy::dbg_macro, clippy::print_stderr, clippy::print_stdout)]
#![warn(missing_docs)]

#[doc(hidden)]
pub mod cli;
#[cfg(feature = "display")]
pub mod ui;

#[cfg(feature = "display")]
pub mod prelude {
    //! What an animation, an effect or a panel needs, to go with Bevy's prelude.

    pub use crate::ui::{AddAct, AddPanel, egui};
    #[doc(inline)]
    pub use kibitz_board::prelude::*;
}

/// Runs the whole `kibitz` program, as its arguments say, with a developer's additions.
///
/// `add` is called on each app that draws a board: the window, the public screen, and the films and
/// pictures of `render`. A 2D film's app has no renderer and no assets.
///
/// ```no_run
/// use bevy::prelude::*;
/// use kibitz::prelude::*;
///
/// fn main() -> std::process::ExitCode {
///     kibitz::run_with(|app| {
///         let slide = |it: &Journey, progress| Transform::from_translation(it.along(progress));
///         app.add_animation_rule(|it| it.piece.role == Role::Rook, slide)
///             .add_panel("Hello", |ui, _world| drop(ui.label("Rooks slide")));
///     })
/// }
/// ```
#[cfg(feature = "display")]
pub fn run_with(
    add: impl Fn(&mut bevy::app::App) + Send + Sync + 'static,
) -> std::process::ExitCode {
    cli::extension::set_extension(add);
    cli::run()
}

pub mod analysis {
    //! Who is winning, and where it went wrong: scores, engines, reviews and opening names.

    #[doc(inline)]
    pub use kibitz_engine::{
        Analysis, Engine, EngineCommand, EngineError, Level, Limit, Line, Mark, Mistake, Opening,
        Query, Review, Score, UciEngine, UnknownLevel, Verdict, engine,
    };
}

pub mod broadcast {
    //! Games for the public and for other machines: a live page, a folder, Lichess and MQTT.
    //!
    //! ```text
    //! tables → collect → timeline (the delay) → snapshot (hidden scores) → page, folder, Lichess
    //!    ↕
    //!   MQTT, for the operator's own machines
    //! ```

    #[doc(inline)]
    pub use kibitz_hall::broadcast::{Broadcast, BroadcastError, PublicView, Publicity};
}

pub mod feed {
    //! Sources as entities, each with a thread that reads it. Knows no chess.

    #[doc(inline)]
    pub use kibitz_ecs::feed::{
        CameraFeed, CameraFrame, CloseSource, FeedPlugin, FeedState, Frame, FrameKind, KeyDevice,
        KeyDeviceError, KibitzSet, OpenSource, Origin, Picture, Source, Supply, Waker,
    };
}

pub mod game {
    //! The record of a game, and its notation.

    #[doc(inline)]
    pub use kibitz_game::{
        Annotation, AnnotationError, ClockReading, Doubt, Ending, Flag, Game, GameResult,
        IllegalMove, LichessLink, Paper, PgnEntry, PgnProblem, PgnReader, Ply, PlyTime, Reason,
        Shape, ShapeColour, Start, StartError, TimeControl, TimeControlError, Variation,
    };
}

#[cfg(feature = "display")]
pub mod scene {
    //! The animated board, in 3D and in 2D. It never changes a game.
    //!
    //! [`BoardPlugins`] shows a table's position in any Bevy app, a [`MoveAnimation`] changes how the
    //! pieces travel, and a [`Film`] draws positions and replays with no window.

    #[doc(inline)]
    pub use kibitz_board::{
        AddMoveAnimation, AddScriptStep, Arrow, BoardAnchor, BoardPicture, BoardPlugins, BoardSet,
        ChangeView, ChessSetPlugin, Diagram, DrawOnBoard, EndingShown, Figure, Film, FilmError,
        Journey, KeepDrawing, KingChecked, KingMated, Mark, MotionPlugin, MoveAnimation, MoveFacts,
        MoveKind, Pen, PieceCaptured, PieceLanded, Script, ScriptPlayer, Shot, ShownTable,
        ShowsTable, SoundPlugin, StageName, StagePlugin, Step, centre,
    };
}

pub mod settings {
    //! The [`Settings`]: built in, and overlaid by the user's file.

    #[doc(inline)]
    pub use kibitz_ecs::settings::{
        AdviceMode, BoardLook, Boards, BroadcastSettings, CameraSettings, Colour, ColourRange,
        Colours, Corners, CornersError, EngineSettings, ExhibitOpponent, ExhibitionSettings,
        Finder, ImagePoint, Key, KeyAction, Keys, Language, LanguageError, Languages, MarkColours,
        MaskMode, PanelColours, PhoneSettings, PieceLook, Player, Presses, PressesError, Profile,
        Profiles, Replays, Scores, Settings, SettingsError, Shadows, Substance, TangramColours,
        Theme, UnknownColour, UnknownKey, View,
    };
}

pub mod table {
    //! Chess as components, messages and systems.

    #[doc(inline)]
    pub use kibitz_ecs::table::{
        Advice, AiredGame, Annotate, BoardCorners, BoardPoint, ChangeSetup, ClockEvent, ClockInput,
        ClockKeys, ClockState, CommandRefused, Correction, DoubtPictures, DoubtRaised,
        EngineNotice, Evaluation, GameClock, GameCommand, GameEnded, GameState, GamesFolder, Grid,
        KeepsNotes, KeyPressed, KibitzPlugins, KibitzSet, LineRevised, Masks, MoveCursor,
        MovePictures, MovePlayed, OnAir, OpenSavedGame, Opponent, OutputError, Outputs, PieceMasks,
        PiecesSeen, Place, PlayEngine, PlayOnBoard, PlayedOnScreen, Remote, ReplayCursor,
        ReplyChosen, ReviewGame, ReviewProgress, SavingFault, SeenBy, SelectTable, SelectedTable,
        SetTags, SetUpRequested, Setup, Speech, Standing, Status, StopReview, Table, TablePlugin,
        ToggleAdvice, VisionTask, Waker,
    };
}
