import { X } from "lucide-react";
import { useEffect } from "react";
import { showNotice, useNotice } from "../../state/notices";
import { IconButton } from "../indicators";

const visibleMs = 12_000;

/** An error stays until it is dismissed. */
export function Toast() {
  const { notice } = useNotice();
  useEffect(() => {
    if (!notice || notice.isError) return;
    const timer = setTimeout(showNotice, visibleMs);
    return () => clearTimeout(timer);
  }, [notice]);
  if (!notice) return null;
  return (
    <div className="toast panel row" role={notice.isError ? "alert" : "status"}>
      <p>{notice.text}</p>
      {notice.action && (
        <button type="button" onClick={notice.action.perform}>
          {notice.action.name}
        </button>
      )}
      <IconButton icon={X} name="Dismiss" onClick={() => showNotice()} />
    </div>
  );
}
