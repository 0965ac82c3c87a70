//! A stream's password or key is never shown.

use kibitz_capture::Address;
use kibitz_ecs::feed::Origin;

#[test]
fn an_address_is_shown_without_its_secrets() {
    for (typed, shown) in [
        ("rtsp://ann:sesame@cam:554/live", "rtsp://cam:554/live"),
        (" \"RTSP://ann:se@sa/me#@cam/live\" ", "rtsp://cam/live"),
        ("rtsp://ann:sesame?@cam/live", "rtsp://cam/live"),
        ("http://cam/video?user=ann&pwd=sesame", "http://cam/video?…"),
        ("http://cam/video?pwd=open@sesame", "http://…"),
        (
            "rtsp://cam/ch1/user=ann_password=sesame.sdp",
            "rtsp://cam/ch1/…",
        ),
        ("rtsp:/ann:sesame@cam/live", "cam/live"),
        ("ann:sesame@cam/live", "cam/live"),
        ("rtmp://cam/live/sesame", "rtmp://cam/live/…"),
        ("rtsps://cam:7441/sesame?enableSrtp", "rtsps://cam:7441/…"),
        ("http://cam/73914625/video", "http://cam/…"),
        ("cam:554/sesame", "cam:554/…"),
        (
            "rtsp://cam/Streaming/Channels/101",
            "rtsp://cam/Streaming/Channels/101",
        ),
        ("mqtt://ann:sesame@hub/club", "mqtt://hub/club"),
        ("games/ann@home=1.mp4", "games/ann@home=1.mp4"),
    ] {
        let address = Address::new(typed);
        assert_eq!(address.to_string(), shown);
        let logged = format!("{address:?} {:?}", Origin::Typed(typed.to_owned()));
        assert!(!logged.contains("sesame"), "{logged}");
    }
}
