//! Trying a pack quickly: `run PACK`, `--trace`, `expect-var`, and rebuilding on each change.

use std::time::Duration;

use a2rogue::emulator::{Session, Setup, Watch};

use crate::folder::Folder;

/// The hero has no rules but one, so that a trace is short.
const PACK: &str = r#"dungeon
  format 2
  extends default
  levels low high
counter knocks
counter mana
replace kind hero
  health 9
  on start: set mana 3
kind elder
  tile mage
  flags solid proof
  on bump if has gem: next
  on bump if knocks < 200: add knocks 1, next
  on bump if knocks = 1 and mana > 200
  on bump if knocks >= 2: give key, set weapon key, set mana 250
  on bump
kind twin
  tile mage
  flags solid proof
  on bump
kind snare
  tile web
  flags hazard
  on step if mana = 0: hurt 1
  on step: say "Safe."
level low
  enter "Low."
  map
    #####
    #@.<#
    #####
  end
level high
  enter "High."
  map
    #######
    #E@.s.#
    ##T####
    #######
  end
  "E" elder
  "T" twin
  "s" snare
"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("pack.txt", PACK);
    folder
}

#[test]
fn a_trace_has_the_rules_that_fire_and_changes_nothing() {
    let folder = folder();
    let run = ["run", ".", "--level", "high", "--keys", "JJKLL"];
    let screen = folder.succeed(&run);
    assert!(screen.contains("SAFE."), "{screen}");
    let traced = folder.succeed(&[&run[..], &["--trace"]].concat());
    let trace = traced.strip_suffix(&screen).unwrap();
    let wanted = r#"
./pack.txt:9: before the first turn: on start: set mana 3
./pack.txt:14: turn 0, elder at 1,1: on bump if knocks < 200: add knocks 1, next
./pack.txt:17: turn 0, elder at 1,1: on bump
./pack.txt:14: turn 1, elder at 1,1: on bump if knocks < 200: add knocks 1, next
./pack.txt:16: turn 1, elder at 1,1: on bump if knocks >= 2: give key, set weapon key, set mana 250
./pack.txt:21: turn 2, twin at 2,2: on bump
./pack.txt:26: turn 4, snare at 4,1: on step: say "Safe."
"#;
    assert_eq!(trace, wanted.trim_start());
}

#[test]
fn each_of_a_crowd_is_traced() {
    let folder = folder();
    let runners = "kind twin\n  state waiting\n  state running\n    \
        on turn if distance < 2: attack\n    on turn: chase\n";
    let pack = PACK
        .replace("kind twin\n", runners)
        .replace("#E@.s.#", "#@.TTT#");
    let pack = pack.replace("\"T\" twin", "\"T\" twin state running");
    folder.write("pack.txt", pack.replace("##T####", "#Es####"));
    let traced = folder.succeed(&["run", ".", "--level", "high", "--keys", " ", "--trace"]);
    assert_eq!(traced.matches("on turn: chase").count(), 3, "{traced}");
}

#[test]
fn a_rule_that_is_only_rehearsed_is_not_traced() {
    let folder = folder();
    folder.write(
        "pack.txt",
        PACK.replace("on step: say \"Safe.\"", "on step if mana = 3"),
    );
    // Running asks whether the snare is safe before it crosses.
    let traced = folder.succeed(&["run", ".", "--level", "1", "--keys", "GL", "--trace"]);
    assert_eq!(traced.matches("snare at").count(), 1, "{traced}");
}

#[test]
fn a_disk_is_traced_with_the_names_that_it_holds() {
    let folder = folder();
    folder.succeed(&["build", "-o", "default.2mg"]);
    let traced = folder.succeed(&["run", "default.2mg", "--keys", "N\n", "--trace"]);
    assert!(
        traced.starts_with("(default dungeon) hero.txt:"),
        "{traced}"
    );
    folder.write(
        "pack.txt",
        PACK.replace("low high", "high low").replace("@.s.", "@.s<"),
    );
    folder.succeed(&["build", ".", "-o", "a.2mg"]);
    let traced = folder.succeed(&["run", "a.2mg", "--keys", "N\nK", "--trace"]);
    assert!(
        traced.contains("turn 0, twin at 2,2: its rule 1, on bump\n"),
        "{traced}"
    );
}

#[test]
fn a_script_can_expect_the_value_of_a_variable() {
    let folder = folder();
    let run = ["run", ".", "--level", "high", "--script", "a.keys"];
    let script = "expect-var depth = 2\nexpect-var Mana=3\nkeys JJ\nexpect-var knocks >= 2\n\
        expect-var knocks < 3\nexpect-var mana != 3\nexpect-var weapon = key\n";
    folder.write("a.keys", script);
    folder.succeed(&run);
    for (line, cause) in [
        ("mana > 3", "a.keys:2: expected mana > 3, but it is 3"),
        ("mana != 3", "expected mana != 3, but it is 3"),
        ("mana <= 2", "but it is 3"),
        (
            "manna = 3",
            "a.keys:2: there is no variable \"manna\"; did you mean `mana`?",
        ),
        ("mana = 256", "0 to 255"),
        ("mana => 3", "needs a variable, a comparison and a value"),
    ] {
        folder.write("a.keys", format!("keys N7\\n\nexpect-var {line}\n"));
        let error = folder.fail(&run);
        assert!(error.contains(cause), "{error}");
    }
}

/// What `watch` makes of a change, once it has had time to notice.
fn after_a_change(watch: &mut Watch, playing: &Session) -> Option<Session> {
    (0..3).find_map(|_| {
        std::thread::sleep(Duration::from_millis(210));
        watch.poll(Some(playing))
    })
}

#[test]
fn a_watched_pack_returns_to_the_level_of_the_same_name_and_outlasts_an_error() {
    let folder = folder();
    let mut watch = Watch::new(&folder.path(""), &Setup::default(), None);
    let mut playing = watch.first_session();
    playing.apple.type_keys("N\nLL").unwrap();
    assert!(playing.apple.shows("HIGH."));
    assert!(after_a_change(&mut watch, &playing).is_none() && watch.failure.is_none());

    let text = PACK
        .replace("low high", "low middle high")
        .replace("High.", "Higher.");
    folder.write("pack.txt", text);
    assert!(after_a_change(&mut watch, &playing).is_none() && watch.failure.is_some());
    folder.write("more.txt", "level middle\n  size 16\n");
    let playing = after_a_change(&mut watch, &playing).unwrap();
    assert!(playing.apple.shows("HIGHER.") && watch.failure.is_none());
}
