import assert from "node:assert/strict";
import { test } from "node:test";
import { Orders } from "../src/moderator/orders";
import { stopClock, tick } from "./clock";

function start(t) {
  stopClock(t);
  const told = [];
  return { told, orders: new Orders({ late: (what) => told.push(what), dead: () => told.push("dead") }) };
}

test("an order with no answer is reported within two seconds, and its socket is given up later", (t) => {
  const { told, orders } = start(t);
  const admit = orders.begin("admit");
  orders.begin("freeze");
  assert.equal(orders.answer(admit), undefined);
  tick(1999);
  assert.deepEqual(told, ["freeze"]);
  tick(5000);
  assert.deepEqual(told, ["freeze", "dead"]);
});

test("a late answer takes the failure back, and a lost socket reports each open order once", (t) => {
  const { told, orders } = start(t);
  const freeze = orders.begin("freeze");
  orders.begin("skip");
  tick(1999);
  assert.equal(orders.answer(freeze), "freeze");
  orders.begin("admit");
  orders.abandon();
  tick(60_000);
  assert.deepEqual(told, ["freeze", "skip", "admit"]);
});
