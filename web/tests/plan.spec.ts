import { expect } from "@playwright/test";
import { test } from "./support/driver";

test("the plan shows what is booked and used, and why a request was refused", async ({ ui, page }) => {
  await ui.load();
  await ui.example("reservations");
  await expect(page.getByRole("row", { name: /pipelines-default/ })).toBeVisible();
  await ui.show("Plan");
  await ui.moveTo(3 * 3_600_000);
  const legend = page.locator(".chart .legend");
  await expect(legend).toContainText("nightly160 GiB");
  await expect(legend).toContainText("Plan's size240 GiB");
  await expect(legend).toContainText(/Used2\d\d GiB/);
  await expect(page.getByRole("row", { name: /^backfill/ })).toContainText("refusedPlan full");
  await expect(page.locator(".plan-details")).toContainText(/no-overcommit.*2h to 4h30m/);
  await expect(ui.alert).toHaveCount(0);
});
