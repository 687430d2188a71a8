//! Nothing is lost to a limit of the engine, or to the order of events.

use rogue_6502::script::Var;

use super::arena::Arena;

const BARREL: &str = "
kind barrel
  tile chest
  flags solid
  health 1
  power 100
  on death: blast blast 1
kind hero
  on start: set goal 100, set food 100, set strength 9, give stone";

#[test]
fn a_chain_of_explosions_runs_every_death_rule() {
    let mut rows = vec!["@..bbbbbbbbbb.."];
    rows.extend(["...bbbbbbbbbb.."; 9]);
    rows.push("...bbbbbbbbbbJ.");
    for blast in ["blast blast 1", "blast blast 2"] {
        let arena = Arena::new(&rows, "b barrel; J jailer");
        let mut play = arena.with(&BARREL.replace("blast blast 1", blast)).start();
        play.keys("FL");
        assert_eq!(play.all("barrel"), []);
        assert_eq!(play.all("great_key"), [(13, 10)]);
    }
}

#[test]
fn everything_in_one_great_blast_reacts() {
    let mut rows = vec!["kkkkkkk"; 7];
    rows[3] = "kkk@kkk";
    let blocks = "
kind crate\n  tile chest\n  flags solid\n  health 1\n  on death: become key
kind bell\n  tile chest\n  flags solid\n  health 99\n  on hurt: become gem
kind hero\n  on start: set goal 100, set food 100, give fire_scroll";
    for (kind, result) in [("crate", "key"), ("bell", "gem")] {
        let mut play = Arena::new(&rows, &format!("k {kind}")).with(blocks).start();
        assert_eq!(play.use_item("fire_scroll").all(result).len(), 48);
    }
}

#[test]
fn what_the_dying_drop_needs_no_free_id() {
    let carrier = "kind carrier\n  like foe\n  tile rat\n  health 1\n  on death: drop great_key";
    let arena = Arena::new(&["@c"], "c carrier").with(carrier).crowded();
    let mut play = arena.start();
    assert_eq!(play.remove("carrier").all("great_key"), [(1, 0)]);
}

#[test]
fn two_that_revive_and_kill_each_other_come_to_an_end() {
    let phoenix = "kind barrel\n  on death: set health 1, blast blast 1";
    let blocks = BARREL.replace("  on death: blast blast 1\n", "");
    let blocks = blocks.replace("kind barrel", phoenix);
    let mut play = Arena::new(&["@..bb"], "b barrel").with(&blocks).start();
    assert_eq!(play.keys("FL").turns(), 1);
}

#[test]
fn what_a_pocket_cannot_hold_stays_on_the_floor() {
    let mut play = Arena::new(&["@dd."], "d dart quantity 60").start();
    play.keys("LL");
    assert!(play.shows("YOUR PACK IS FULL"));
    assert_eq!((play.carried("dart"), play.all("dart")), (99, vec![(2, 0)]));
    play.keys(&"FL".repeat(30)).wait(1);
    assert_eq!((play.carried("dart"), play.all("dart")), (90, vec![]));
}

#[test]
fn a_gift_to_a_full_pocket_fails() {
    let giver = "kind giver\n  tile chest\n  flags solid\n  on bump: give dart, vanish";
    let arena = Arena::new(&["@dg"], "d dart quantity 99; g giver").with(giver);
    assert_eq!(arena.start().keys("LL").all("giver").len(), 1);
}

#[test]
fn the_highest_defence_and_timer_do_not_wrap() {
    let blocks = "
kind clock\n  tile chest\n  on turn: set timer 190, add timer 190, after 100, vanish
kind hero\n  on start: set goal 100, set food 100, set defence 190, add defence 190";
    let arena = Arena::new(&["@r", "c."], "r rat state hunting; c clock").with(blocks);
    let mut play = arena.start();
    assert_eq!(play.wait(1).all("clock"), []);
    assert!(!play.wait(5).is_hurt());
}

#[test]
fn an_ankh_saves_from_a_wraith_however_low_the_hero_is() {
    let arena = || Arena::new(&["@a..", "...w"], "a ankh; w wraith state hunting");
    for arena in [arena().challenges("D"), arena().health(1)] {
        let mut play = arena.start();
        play.keys("L").until(" ", |play| play.carried("ankh") == 0);
        assert_eq!(play.var(Var::HP), 1);
    }
}

#[test]
fn an_ankh_saves_from_a_rule_that_takes_hit_points_itself() {
    for taking in ["set hp 0", "subtract max_hp 190"] {
        let drain = format!("kind sapping\n  tile rat\n  on step: {taking}");
        let arena = Arena::new(&["@al"], "a ankh; l sapping").with(&drain);
        let mut play = arena.start();
        assert!(play.keys("LL").shows("ANKH CRUMBLES"));
        assert_eq!(play.hero(), (0, 0));
    }
}

#[test]
fn a_pit_that_the_dying_hero_was_shoved_into_does_not_hurt_the_new_life() {
    let brute =
        "kind brute\n  like foe\n  tile ogre\n  health 9\n  on turn if aim 1: hurt 190, shove";
    let arena = Arena::new(&["@#u", ".a.", "..O"], "a ankh; u brute").with(brute);
    let mut play = arena.start();
    play.keys("KLL");
    assert_eq!((play.hero(), play.is_hurt()), ((0, 0), false));
}

#[test]
fn the_ground_acts_as_soon_as_levitation_ends() {
    let cloud = "kind cloud\n  tile web\n  on step: set levitation 4";
    for hazard in ["chasm", "pit", "hidden_pit"] {
        let arena = Arena::new(&["@uhhhh."], &format!("u cloud; h {hazard}")).with(cloud);
        let mut play = arena.start();
        assert!(!play.keys("LLL").is_hurt());
        assert!(play.keys("L").shows("YOU FALL"), "{hazard}");
    }
}

#[test]
fn a_hazard_acts_when_what_covered_it_goes() {
    let blocks = "
kind raft\n  tile platform\n  on turn if covered and after 2: vanish
kind trapdoor\n  tile platform\n  on turn if covered and after 2: become pit";
    for thing in ["raft on chasm", "trapdoor"] {
        let mut play = Arena::new(&["@t"], &format!("t {thing}"))
            .with(blocks)
            .start();
        assert!(!play.keys("L").is_hurt());
        assert!(play.wait(1).shows("YOU FALL"), "{thing}");
    }
}

#[test]
fn a_forced_move_ends_beside_what_is_solid() {
    let mut play = Arena::new(&[".B@._.", "......"], "").start();
    play.keys("KJJILKLLIL");
    assert_eq!(play.all("block"), [(2, 0)]);
    assert_eq!(play.hero(), (3, 0));
}

#[test]
fn only_the_heros_own_kills_earn_anything() {
    let blocks = "
kind victim\n  like foe\n  tile rat\n  health 1\n  worth 5
kind killer\n  like foe\n  tile ogre\n  health 9\n  power 9\n  on turn: blast blast 1
kind hero\n  on start: set goal 100, set food 100, give bomb";
    for other in ["killer", "bomb_lit"] {
        let arena = Arena::new(&["@...vo"], &format!("v victim; o {other}")).with(blocks);
        let mut play = arena.start();
        play.wait(5);
        assert_eq!((play.all("victim"), play.score()), (vec![], 0), "{other}");
    }
    let mut play = Arena::new(&["...@v"], "v victim").with(blocks).start();
    play.use_item("bomb").keys("JSJJ");
    assert_eq!((play.all("victim"), play.score()), (vec![], 5));
}

#[test]
fn a_blast_stops_at_walls_and_doors_but_goes_round_a_pillar() {
    let rows = ["d#...+d", "##.@.##", "...#.#d", "..d..#."];
    let hero = "kind target\n  tile statue\n  health 1
kind hero\n  on start: set goal 100, set food 100, give fire_scroll";
    let mut play = Arena::new(&rows, "d target").with(hero).start();
    play.use_item("fire_scroll");
    assert_eq!(play.all("target"), [(0, 0), (6, 0), (6, 2)]);
}

#[test]
fn nothing_wakes_or_follows_a_hero_who_has_vanished() {
    let hero = "kind hero\n  on start: set goal 100, set food 100, give vanishing_potion";
    for monster in [
        "hound",
        "warden",
        "warden state casting",
        "warden state raging",
        "rat",
    ] {
        let arena = Arena::new(&["@.........m"], &format!("m {monster}")).with(hero);
        let mut play = arena.start();
        play.use_item("vanishing_potion").keys("LLLLL").wait(20);
        let kind = monster.split(' ').next().unwrap();
        assert_eq!(play.all(kind), [(10, 0)], "{monster}");
        assert!(!play.is_hurt() && play.all("skeleton").is_empty());
    }
}

/// The bound is in emulated cycles, and so the same on every host. docs/packs.md states it.
#[test]
fn no_rules_make_a_turn_endless() {
    let busy =
        |rule: &str, times| format!("  on turn: {}next\n", format!("{rule}, ").repeat(times));
    for rules in [
        "  on turn: teleport\n".into(),
        busy("blast blast 60", 20),
        busy("shoot bolt 60", 40),
        busy("add facing 1, not forward", 40).repeat(4),
        busy("not x = 190", 60).repeat(12),
        busy("spawn pest, swap, vanish, swap", 20),
        busy("say \"Hum.\"", 60) + &busy("identify", 60),
        "  on turn: blast blast 2\n  on hurt: set health 190, blast blast 2\n".into(),
        "  power 190\n  on turn: blast blast 9\n  on death: set health 1, blast blast 9\n".into(),
    ] {
        let power = if rules.contains("power") {
            ""
        } else {
            "  power 1\n"
        };
        let blocks = format!(
            "kind pest\n  tile imp\n  flags fast solid mobile monster\n  health 190\n{power}{rules}\
             kind hero\n  on death: set hp max_hp"
        );
        let mut rows = vec!["pppppppppppppp"; 8];
        rows.insert(4, ",,,,,,H,,,,,,,");
        let arena = Arena::new(&rows, "p pest on floor_d; H hero on floor_d");
        let cycles = arena.with(&blocks).challenges("C").start().cycles_of(' ');
        println!("{cycles} {}", &rules[..rules.len().min(40)]);
        assert!(cycles < 5_000_000, "{cycles} cycles for\n{rules}");
    }
}

#[test]
fn rules_that_an_overworked_turn_gave_up_on_work_afterwards() {
    let toil = format!("  on bump: {}next\n", "identify, ".repeat(200)).repeat(3);
    let blocks = format!(
        "kind prize\n  tile statue\n  flags solid\n  health 1\n  on death: score 5
kind heir\n  like prize\n  on bump: swap, hurt 9
kind engine\n  tile chest\n  flags solid\n  power 9\n  on bump: blast blast 1, next\n{toil}"
    );
    let arena = Arena::new(&["he@h..p"], "h heir; e engine; p prize");
    let mut play = arena.with(&blocks).start();
    play.keys("J");
    assert_eq!((play.all("heir"), play.score()), (vec![(3, 0)], 0));
    play.keys("L");
    assert_eq!((play.all("heir"), play.score()), (vec![], 5));
}

#[test]
fn what_is_thrown_at_a_lock_does_not_open_it() {
    for missile in ["hatchet", "stone", "torch"] {
        let mut play = Arena::new(&["@.L."], "").carrying(missile).start();
        assert_eq!(
            play.throw(missile, "L").keys("LLL").hero(),
            (1, 0),
            "{missile}"
        );
    }
}
