//! Order, dominators and loops of a control-flow graph whose entry is block 0.

pub struct Graph {
    pub succs: Vec<Vec<usize>>,
    /// One entry for each edge from a reachable block.
    pub preds: Vec<Vec<usize>>,
    /// The reachable blocks in reverse postorder.
    pub order: Vec<usize>,
    /// Each block's place in `order`; `usize::MAX` if it is unreachable.
    pub rank: Vec<usize>,
    pub idom: Vec<usize>,
}

/// A natural loop.
pub struct Loop {
    pub header: usize,
    /// The header comes first.
    pub blocks: Vec<usize>,
}

impl Graph {
    pub fn new(succs: Vec<Vec<usize>>) -> Self {
        let count = succs.len();
        let mut order = Vec::new();
        let mut seen = vec![false; count];
        let mut stack = vec![(0, 0)];
        seen[0] = true;
        while let Some((block, next)) = stack.pop() {
            let Some(&succ) = succs[block].iter().rev().nth(next) else {
                order.push(block);
                continue;
            };
            stack.push((block, next + 1));
            if !std::mem::replace(&mut seen[succ], true) {
                stack.push((succ, 0));
            }
        }
        order.reverse();
        let mut rank = vec![usize::MAX; count];
        let mut preds = vec![Vec::new(); count];
        for (place, &block) in order.iter().enumerate() {
            rank[block] = place;
            succs[block]
                .iter()
                .for_each(|&succ| preds[succ].push(block));
        }
        let mut graph = Self {
            succs,
            preds,
            order,
            rank,
            idom: vec![usize::MAX; count],
        };
        graph.find_dominators();
        graph
    }

    fn find_dominators(&mut self) {
        self.idom[0] = 0;
        let mut changed = true;
        while changed {
            changed = false;
            for place in 1..self.order.len() {
                let block = self.order[place];
                let known = self.preds[block]
                    .iter()
                    .copied()
                    .filter(|&p| self.idom[p] != usize::MAX);
                let idom = known
                    .reduce(|a, b| self.common_dominator(a, b))
                    .unwrap_or(0);
                changed |= std::mem::replace(&mut self.idom[block], idom) != idom;
            }
        }
    }

    pub fn common_dominator(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            if self.rank[a] > self.rank[b] {
                a = self.idom[a];
            } else {
                b = self.idom[b];
            }
        }
        a
    }

    pub fn reachable(&self, block: usize) -> bool {
        self.rank[block] != usize::MAX
    }

    pub fn dominates(&self, above: usize, mut below: usize) -> bool {
        while self.rank[below] > self.rank[above] {
            below = self.idom[below];
        }
        above == below
    }

    /// The blocks that may run between the immediate dominator of `block` and the start of `block`.
    pub fn since_dominator(&self, block: usize) -> Vec<usize> {
        self.between(self.idom[block], block)
    }

    /// The same for any block that dominates it.
    pub fn between(&self, above: usize, block: usize) -> Vec<usize> {
        let (mut found, mut work) = (Vec::new(), self.preds[block].clone());
        while let Some(earlier) = work.pop() {
            if earlier != above && !found.contains(&earlier) {
                found.push(earlier);
                work.extend(&self.preds[earlier]);
            }
        }
        found
    }

    /// Whether every circle has one way in.
    pub fn is_reducible(&self) -> bool {
        self.order.iter().all(|&to| {
            let mut preds = self.preds[to].iter();
            preds.all(|&from| self.rank[from] < self.rank[to] || self.dominates(to, from))
        })
    }

    /// Outer loops come before the loops they hold.
    pub fn loops(&self) -> Vec<Loop> {
        let mut loops = Vec::new();
        for &header in &self.order {
            let mut work: Vec<_> = self.preds[header]
                .iter()
                .copied()
                .filter(|&p| self.dominates(header, p))
                .collect();
            if work.is_empty() {
                continue;
            }
            let mut blocks = vec![header];
            while let Some(block) = work.pop() {
                if !blocks.contains(&block) {
                    blocks.push(block);
                    work.extend(&self.preds[block]);
                }
            }
            loops.push(Loop { header, blocks });
        }
        loops
    }
}
