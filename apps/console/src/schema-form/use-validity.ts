import { useEffect } from 'react';

/** While there is a fault, the browser keeps the form around this box from being submitted. */
export function useValidity(id: string, fault = ''): void {
  useEffect(() => {
    const box = document.getElementById(id);
    if (!(box instanceof HTMLTextAreaElement)) return undefined;
    box.setCustomValidity(fault);
    return () => box.setCustomValidity('');
  }, [id, fault]);
}
