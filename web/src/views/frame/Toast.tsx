import { X } from "lucide-react";
import { useEffect } from "react";
import { tell, useNotice } from "../../state/notices";
import { IconButton } from "../marks";

const stayMs = 12_000;

/** An error stays until it is dismissed. */
export function Toast() {
  const { notice } = useNotice();
  useEffect(() => {
    if (!notice || notice.isError) return;
    const timer = setTimeout(tell, stayMs);
    return () => clearTimeout(timer);
  }, [notice]);
  if (!notice) return null;
  return (
    <div className="toast panel row" role={notice.isError ? "alert" : "status"}>
      <p>{notice.text}</p>
      {notice.action && (
        <button type="button" onClick={notice.action.act}>
          {notice.action.name}
        </button>
      )}
      <IconButton icon={X} name="Dismiss" onClick={() => tell()} />
    </div>
  );
}
