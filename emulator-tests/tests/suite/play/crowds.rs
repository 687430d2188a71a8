//! The engine's short way through a crowd's turns changes nothing.

use super::arena::Arena;

const ROWS: [&str; 7] = [
    "mmm..#....mm",
    "mm...#..#..m",
    "..##.+..#...",
    "..#..#@.#.m.",
    "m.#..#..f.mm",
    "m....##.##..",
    "mm.........m",
];

#[test]
fn a_crowd_moves_as_it_would_one_by_one() {
    for chase in [
        ": chase",
        " if distance < 9: chase",
        " if distance < scent: chase",
    ] {
        // A first rule that never fires hides the two that make a crowd.
        let [mut crowd, mut apart] = ["", "    on turn if hp = 0\n"].map(|first| {
            let blocks = format!(
                "kind runner\n  like foe\n  tile rat\n  health 99\n  power 1\n  state waiting\n  state running\n{first}    \
                 on turn if distance < 2: attack\n    on turn{chase}\n    on turn: roll facing 4"
            );
            let arena = Arena::new(&ROWS, "m runner state running; f web");
            arena.with(&blocks).health(250).light(2).start()
        });
        let start = crowd.all("runner");
        for key in ["I", "L", "K", " ", "K", "J", "I", "L", "I", " ", "K"] {
            assert_eq!(
                crowd.keys(key).all("runner"),
                apart.keys(key).all("runner"),
                "{chase}"
            );
        }
        assert_ne!(crowd.all("runner"), start);
    }
}
