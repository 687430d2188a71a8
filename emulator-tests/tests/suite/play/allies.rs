//! Allies, followers, and monsters that go for others than the hero.

use super::arena::{Arena, Play};

/// The hero has just freed a captive in the next cell.
fn freeing(captive: &str, rows: &[&str], legend: &str) -> Play {
    let mut play = Arena::new(rows, &format!("c {captive}; {legend}"))
        .carrying("healing_potion")
        .start();
    assert!(play.keys("L").has_shown("JOINS YOU"));
    play
}

#[test]
fn a_prisoner_changes_places_keeps_up_and_takes_the_stairs() {
    let mut play = freeing("prisoner", &["@c......"], "");
    assert_eq!(play.keys("L").all("freed_prisoner"), [(0, 0)]);
    assert_eq!(play.keys("LLLL").distance("freed_prisoner"), 1);
    assert!(play.keys("JJJJJI").shows("FLOOR 2"));
    assert!(play.is("freed_prisoner", "friendly"));
}

#[test]
fn an_ally_fights_is_fought_and_earns_the_hero_experience() {
    let mut play = freeing("prisoner", &["@c.m"], "m serpent state hunting");
    play.until(" ", |play| play.is("serpent", "brawling"));
    play.until(" ", |play| play.all("serpent").is_empty());
    assert_eq!((play.counter("experience"), play.score()), (5, 0));
}

#[test]
fn an_ally_and_a_monster_do_not_sidestep_each_other_for_ever() {
    let blocks = "kind freed_prisoner\n  state asleep\n    on turn: set ally 1, goto friendly\n\
        kind dancer\n  like partner\n  state asleep\n    on turn: goto hunting";
    let arena = Arena::new(&["mc__@", "..__."], "m dancer; c freed_prisoner");
    assert!(arena.with(blocks).start().wait(30).wounds("dancer") > 0);
}

#[test]
fn a_captive_looks_different_once_freed() {
    for captive in ["prisoner", "poacher"] {
        let mut play = Arena::new(&["@c"], &format!("c {captive}")).start();
        let chained = play.tile_beside(1, 0);
        assert_ne!(play.keys("L").tile_beside(1, 0), chained);
    }
}

#[test]
fn an_ally_lets_a_sleeper_lie_and_tells_when_it_is_failing() {
    let blocks = "kind freed_prisoner\n  health 6\n  power 1\nkind hero\n  on start: set goal 99, set food 99";
    let arena = |legend| Arena::new(&["@c..m"], legend).with(blocks);
    let mut play = arena("c prisoner; m partner").start();
    assert_eq!(play.keys("L").wait(2).all("freed_prisoner"), [(1, 0)]);
    let mut play = arena("c prisoner; m partner state hunting").start();
    play.keys("L").until(" ", |play| play.shows("IS FAILING"));
    play.until(" ", |play| play.shows("YOUR FREED PRISONER FALLS"));
    assert_eq!(play.counter("experience"), 0);
}

#[test]
fn an_ally_grows_tough_and_a_thrown_potion_heals_it() {
    let mut play = freeing("prisoner", &["@c"], "");
    assert_eq!(play.wait(7).health("freed_prisoner"), 28);
    assert_eq!(
        play.throw("healing_potion", "L").health("freed_prisoner"),
        58
    );
}

#[test]
fn a_poacher_shoots_and_an_archer_shoots_back() {
    let mut play = freeing(
        "poacher",
        &["@c##", "#_##", "#_##", "#m##"],
        "m archer state hunting",
    );
    play.until(" ", |play| play.wounds("freed_poacher") > 0);
    play.until(" ", |play| play.all("archer").is_empty());
}

#[test]
fn meat_tames_a_beast_and_nothing_else() {
    let arena = Arena::new(&["k_@_b"], "k kobold; b bear");
    let mut play = arena.carrying("meat meat").start();
    play.throw("meat", "J").throw("meat", "L");
    assert!(play.is("bear", "friendly") && !play.is("kobold", "friendly"));
}

#[test]
fn an_enemy_beside_the_hero_follows_on_the_stairs_unless_it_is_a_boss() {
    for (monster, followers) in [("guard", 1), ("jailer", 0)] {
        let mut play = Arena::new(&["@m"], &format!("m {monster} state hunting")).start();
        assert!(play.keys("I").shows("FLOOR 2"));
        assert_eq!(play.all(monster).len(), followers);
    }
}

#[test]
fn a_cat_hunts_rats_and_they_flee_from_it() {
    let legend = "c cat state hunting; r rat";
    let mut play = Arena::new(&["@_c.r......"], legend)
        .with("kind rat\n  health 90")
        .start();
    play.until(" ", |play| play.is("rat", "fleeing"));
    assert!(play.wait(3).all("rat")[0].0 > 6);
}

#[test]
fn a_ghoul_goes_for_an_ally_first() {
    let mut play = freeing("prisoner", &["@c", "m."], "m ghoul state hunting");
    play.until(" ", |play| play.wounds("freed_prisoner") > 0);
    assert!(!play.is_hurt());
}

#[test]
fn a_chaplain_heals_a_guard() {
    let mut play = Arena::new(&["@g_c"], "g guard; c chaplain state hunting").start();
    play.until("L", |play| play.wounds("guard") > 3);
    assert!(play.wait(2).wounds("guard") < 3);
}

#[test]
fn a_patrol_walks_its_round_far_from_the_hero() {
    let rows = ["@#.........m..", "##.#########.#", "##...........#"];
    let mut play = Arena::new(&rows, "m guard state patrol facing west").start();
    assert_eq!(play.wait(5).all("guard"), [(6, 0)]);
    assert!(play.is("guard", "patrol"));
}

#[test]
fn look_tells_a_monsters_health_state_and_ways() {
    let mut play = Arena::new(&["@.m"], "m toad").start();
    play.keys("XLL");
    for text in ["HEALTH 6", "ASLEEP", "LEAPS AT YOU"] {
        assert!(play.shows(text), "{}", play.text());
    }
}
