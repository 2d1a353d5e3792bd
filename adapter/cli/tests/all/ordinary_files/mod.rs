//! Files as people save them give what clean ones give, and any other a message with file, line and cause.

mod images;
mod texts;

use crate::{rigs::blockbench_rig, scope::Scope};

#[tokio::test]
#[ignore = "needs Blockbench"]
async fn blockbench_reads_them_alike() {
    let live = blockbench_rig().await;
    images::every_kind_is_read_and_painted(Scope::on(&live).await).await;
    texts::every_manner_gives_the_same(Scope::on(&live).await).await;
}
